struct Graph {
    Number nodes;
    bool simple, connected, directed, acyclic;
    const char *what;
    std::vector<std::pair<Number, Number>> edges;

    void finish() {
        for (auto &edge : edges) {
            require(edge.first != edge.second || !(simple || acyclic), what);
            if (!directed && edge.first > edge.second) std::swap(edge.first, edge.second);
        }
        std::sort(edges.begin(), edges.end());
        require(!simple || std::adjacent_find(edges.begin(), edges.end()) == edges.end(), what);
        require(!connected || (nodes <= Number(edges.size()) + 1 && components() <= 1), what);
        require(!acyclic || has_topological_order(), what);
    }

    Number components() const {
        std::vector<Number> parent(nodes);
        std::iota(parent.begin(), parent.end(), 0);
        const auto root = [&](Number node) {
            while (parent[node] != node) node = parent[node] = parent[parent[node]];
            return node;
        };
        Number left = nodes;
        for (const auto &edge : edges) {
            const Number from = root(edge.first), to = root(edge.second);
            left -= from != to, parent[from] = to;
        }
        return left;
    }

    bool has_topological_order() const {
        std::vector<Number> incoming(nodes), order;
        for (const auto &edge : edges) incoming[edge.second]++;
        for (Number node = 0; node < nodes; node++)
            if (!incoming[node]) order.push_back(node);
        for (size_t next = 0; next < order.size(); next++) {
            const Number node = order[next];
            auto edge = std::lower_bound(edges.begin(), edges.end(), std::make_pair(node, Number(0)));
            for (; edge != edges.end() && edge->first == node; ++edge)
                if (!--incoming[edge->second]) order.push_back(edge->second);
        }
        return Number(order.size()) == nodes;
    }
};
