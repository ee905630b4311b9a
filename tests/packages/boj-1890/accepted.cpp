// Each cell passes its count on to the two that it jumps to.
#include <cstdio>

static unsigned long long ways[110][110] = {{1}};

int main() {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int row = 0; row < n; row++)
        for (int col = 0, jump; col < n && scanf("%d", &jump) == 1; col++)
            if (jump > 0) {
                ways[row + jump][col] += ways[row][col];
                ways[row][col + jump] += ways[row][col];
            }
    printf("%llu\n", ways[n - 1][n - 1]);
}
