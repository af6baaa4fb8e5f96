struct Polygon {
    using Point = std::pair<Number, Number>;
    std::vector<Point> points;

    static int turn(Point a, Point b, Point c) {
        const Wide left = Wide(b.first - a.first) * (c.second - a.second), right = Wide(b.second - a.second) * (c.first - a.first);
        return (left > right) - (left < right);
    }

    Point point(size_t index) const { return points[index % points.size()]; }

    // Every turn is to the left, and the edges go round only once.
    bool is_convex() const {
        int lowest = 0;
        for (size_t i = 0; i < points.size(); i++) {
            if (turn(point(i), point(i + 1), point(i + 2)) <= 0) return false;
            lowest += point(i + 1) < point(i) && point(i + 1) < point(i + 2);
        }
        return lowest == 1;
    }

    Point start(size_t edge) const { return std::min(point(edge), point(edge + 1)); }
    Point end(size_t edge) const { return std::max(point(edge), point(edge + 1)); }

    bool meet(size_t a, size_t b) const {
        const int a1 = turn(start(a), end(a), start(b)), a2 = turn(start(a), end(a), end(b));
        const Point from = std::max(start(a), start(b)), to = std::min(end(a), end(b));
        if ((a + 1) % points.size() == b || (b + 1) % points.size() == a) return a1 == 0 && a2 == 0 && from < to;
        return from <= to && a1 * a2 <= 0 && turn(start(b), end(b), start(a)) * turn(start(b), end(b), end(a)) <= 0;
    }

    // Whether the edge a is below the edge b where the later of them starts.
    bool below(size_t a, size_t b) const {
        const bool a_is_later = start(a) > start(b);
        const size_t early = a_is_later ? b : a, late = a_is_later ? a : b;
        int side = turn(start(early), end(early), start(late));
        if (side == 0) side = turn(start(early), end(early), end(late));
        return side == 0 ? a < b : (side > 0) != a_is_later;
    }

    // A line sweeps over the points. The first two edges that meet are neighbours on that line before they do.
    bool is_simple() const {
        std::vector<size_t> order(points.size());
        std::iota(order.begin(), order.end(), 0);
        std::sort(order.begin(), order.end(), [&](size_t a, size_t b) { return points[a] < points[b]; });
        for (size_t i = 1; i < order.size(); i++)
            if (points[order[i - 1]] == points[order[i]]) return false;
        const auto less = [&](size_t a, size_t b) { return below(a, b); };
        std::set<size_t, decltype(less)> line(less);
        for (const size_t vertex : order)
            for (const bool adding : {false, true})
                for (const size_t edge : {vertex, (vertex + points.size() - 1) % points.size()}) {
                    if ((start(edge) == points[vertex]) != adding) continue;
                    if (!adding) line.erase(edge);
                    const auto above = line.upper_bound(edge);
                    const bool has_above = above != line.end(), has_below = above != line.begin();
                    if (!adding && has_above && has_below && meet(*std::prev(above), *above)) return false;
                    if (adding && ((has_above && meet(edge, *above)) || (has_below && meet(edge, *std::prev(above))))) return false;
                    if (adding) line.insert(edge);
                }
        return points.size() >= 3;
    }
};
