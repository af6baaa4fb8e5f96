// Uses a beginner's slow I/O: Scanner, and one System.out.println for every answer.
import java.util.Scanner;

public class BeginnerScanner {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int cases = in.nextInt();
        while (cases-- > 0) {
            int n = in.nextInt(), m = in.nextInt();
            System.out.println(n % (m + 1) == 0 ? "second" : "first");
        }
    }
}
