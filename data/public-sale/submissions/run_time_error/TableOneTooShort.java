// The table of losing distances is too short for M = 1099.
import java.util.Scanner;

public class TableOneTooShort {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        while (in.hasNextInt()) {
            int m = in.nextInt(), n = in.nextInt();
            boolean[] lost = new boolean[1099];
            for (int left = 0; left <= m; left += n + 1) lost[left] = true;
            if (m <= n) {
                StringBuilder line = new StringBuilder();
                for (int bid = m; bid < n; bid++) line.append(bid).append(" ");
                System.out.println(line.append(n));
            } else if (lost[m]) {
                System.out.println("none");
            } else {
                System.out.println(m % (n + 1));
            }
        }
    }
}
