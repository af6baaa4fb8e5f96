// Uses a beginner's slow I/O: Scanner, and one System.out.println for every answer.
import java.util.Scanner;

public class BeginnerScanner {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        for (int n = in.nextInt(); n != 0; n = in.nextInt()) {
            int[] count = new int[101];
            for (int i = 0; i < n; i++) count[in.nextInt()]++;
            int answer = 0;
            for (int times : count) if (times % 2 != 0) answer = 1;
            System.out.println(answer);
        }
    }
}
