#include <cstdio>
#include <map>

int main() {
    int n, a;
    std::map<int, int> position;
    std::scanf("%d", &n);
    for (int j = 1; j <= n && std::scanf("%d", &a) == 1; j++) {
        if (position.count(a)) {
            std::printf("%d %d\n", position[a], j);
            return 0;
        }
        position[a] = j;
    }
    std::puts("-1");
}
