// Wrong: it gathers each cell's count in 32 bits.
#include <cstdio>

static int jump[100][100];
static unsigned ways[100][100] = {{1}};

int main() {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int row = 0; row < n; row++)
        for (int col = 0; col < n && scanf("%d", &jump[row][col]) == 1; col++)
            for (int back = 1; back <= 9; back++) {
                if (back <= row && jump[row - back][col] == back) ways[row][col] += ways[row - back][col];
                if (back <= col && jump[row][col - back] == back) ways[row][col] += ways[row][col - back];
            }
    printf("%u\n", ways[n - 1][n - 1]);
}
