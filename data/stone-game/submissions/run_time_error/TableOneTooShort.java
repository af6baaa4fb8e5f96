// The table of counts is too short for a pile of 100.
import java.io.*;

public class TableOneTooShort {
    static StreamTokenizer in = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int next() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    public static void main(String[] args) throws IOException {
        for (int n = next(); n != 0; n = next()) {
            int[] count = new int[100];
            for (int i = 0; i < n; i++) count[next()]++;
            int answer = 0;
            for (int times : count) if (times % 2 != 0) answer = 1;
            System.out.println(answer);
        }
    }
}
