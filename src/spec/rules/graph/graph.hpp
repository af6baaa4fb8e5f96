struct Graph {
    using Edges = std::vector<std::pair<Number, Number>>;
    Number nodes;
    bool simple, connected, directed, acyclic, strong, bipartite, forest;
    const char *what;
    Edges edges;

    void finish() {
        for (auto &edge : edges) {
            require(edge.first != edge.second || !(simple || acyclic), what);
            if (!directed && edge.first > edge.second) std::swap(edge.first, edge.second);
        }
        std::sort(edges.begin(), edges.end());
        require(!simple || std::adjacent_find(edges.begin(), edges.end()) == edges.end(), what);
        require(!connected || (nodes <= Number(edges.size()) + 1 && components(nodes, edges) <= 1), what);
        require(!acyclic || has_topological_order(), what);
        require(!forest || components(nodes, edges) + Number(edges.size()) == nodes, what);
        require(!bipartite || has_two_sides(), what);
        for (const bool backwards : {false, true}) {
            if (!strong || nodes == 0) break;
            const std::vector<bool> seen = reached(0, !backwards, backwards);
            require(std::count(seen.begin(), seen.end(), false) == 0, what);
        }
    }

    bool has_path(Wide from, Wide to) const {
        return 0 <= std::min(from, to) && std::max(from, to) < nodes && reached(Number(from), true, !directed)[Number(to)];
    }

    std::vector<bool> reached(Number start, bool forwards, bool backwards) const {
        std::vector<std::vector<Number>> next(nodes);
        for (const auto &edge : edges) {
            if (forwards) next[edge.first].push_back(edge.second);
            if (backwards) next[edge.second].push_back(edge.first);
        }
        std::vector<bool> seen(nodes);
        std::vector<Number> order{start};
        seen[start] = true;
        for (size_t done = 0; done < order.size(); done++)
            for (const Number node : next[order[done]])
                if (!seen[node]) seen[node] = true, order.push_back(node);
        return seen;
    }

    // With two copies of each node, a component without an odd cycle becomes two components.
    bool has_two_sides() const {
        Edges doubled;
        for (const auto &edge : edges)
            doubled.emplace_back(edge.first, edge.second + nodes), doubled.emplace_back(edge.first + nodes, edge.second);
        return components(2 * nodes, doubled) == 2 * components(nodes, edges);
    }

    static Number components(Number nodes, const Edges &edges) {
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
