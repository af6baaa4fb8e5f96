// The table of losing piles is too short for n = 1000.
import java.util.Scanner;

public class TableOneTooShort {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int cases = in.nextInt();
        while (cases-- > 0) {
            int n = in.nextInt(), m = in.nextInt();
            boolean[] lost = new boolean[1000];
            for (int pile = 0; pile <= n; pile += m + 1) lost[pile] = true;
            System.out.println(lost[n] ? "second" : "first");
        }
    }
}
