// ways[row][col][last][seen] counts the paths whose latest arcade is `last`, and that have seen so many.
#include <cstdio>

static int arcade[51][51], ways[51][51][51][52];

int main() {
    const int modulus = 1000007;
    int n, m, c;
    if (scanf("%d %d %d", &n, &m, &c) != 3) return 1;
    for (int i = 1, row, col; i <= c && scanf("%d %d", &row, &col) == 2; i++) arcade[row][col] = i;

    ways[0][1][0][0] = 1;
    for (int row = 1; row <= n; row++)
        for (int col = 1; col <= m; col++)
            for (int last = 0; last <= c; last++)
                for (int seen = 0; seen <= last; seen++) {
                    int here = arcade[row][col];
                    if (here && here <= last) continue;
                    int &to = here ? ways[row][col][here][seen + 1] : ways[row][col][last][seen];
                    to = (to + ways[row - 1][col][last][seen] + ways[row][col - 1][last][seen]) % modulus;
                }

    for (int seen = 0; seen <= c; seen++) {
        int total = 0;
        for (int last = 0; last <= c; last++) total = (total + ways[n][m][last][seen]) % modulus;
        printf("%d%c", total, seen < c ? ' ' : '\n');
    }
}
