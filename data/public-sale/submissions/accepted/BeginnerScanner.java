// Uses a beginner's slow I/O: Scanner, and one System.out.print for every number.
import java.util.Scanner;

public class BeginnerScanner {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        while (in.hasNextInt()) {
            int m = in.nextInt(), n = in.nextInt();
            if (m <= n) {
                for (int bid = m; bid < n; bid++) System.out.print(bid + " ");
                System.out.println(n);
            } else if (m % (n + 1) == 0) {
                System.out.println("none");
            } else {
                System.out.println(m % (n + 1));
            }
        }
    }
}
