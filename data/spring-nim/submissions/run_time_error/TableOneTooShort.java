// The table of sizes is too short for a pile of 1000000.
import java.io.*;

public class TableOneTooShort {
    static StreamTokenizer in = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int next() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    public static void main(String[] args) throws IOException {
        int[] count = new int[1000000];
        for (int m = next(); m != 0; m = next()) {
            int[] a = new int[m];
            for (int i = 0; i < m; i++) a[i] = next();
            int x = 0, moves = 0;
            for (int i = 0; i < m; i++) x ^= a[i];
            for (int pile : a) count[pile]++;
            for (int pile : a) {
                if ((pile ^ x) < pile) moves += count[pile];
                count[pile] = 0;
            }
            System.out.println(moves);
        }
    }
}
