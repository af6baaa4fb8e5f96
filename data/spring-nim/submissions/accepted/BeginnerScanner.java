// Uses a beginner's slow I/O: Scanner, and one System.out.println for every answer.
import java.util.Scanner;

public class BeginnerScanner {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        for (int m = in.nextInt(); m != 0; m = in.nextInt()) {
            int[] a = new int[m];
            for (int i = 0; i < m; i++) a[i] = in.nextInt();
            int x = 0, moves = 0;
            for (int i = 0; i < m; i++) x ^= a[i];
            for (int i = 0; i < m; i++)
                if ((a[i] ^ x) < a[i]) moves++;
            System.out.println(moves);
        }
    }
}
