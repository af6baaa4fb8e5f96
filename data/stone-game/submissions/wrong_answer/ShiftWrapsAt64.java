// Keeps a bit for each size in a long, where sizes 64 apart share a bit.
import java.io.*;

public class ShiftWrapsAt64 {
    static StreamTokenizer in = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int next() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    public static void main(String[] args) throws IOException {
        for (int n = next(); n != 0; n = next()) {
            long unpaired = 0;
            for (int i = 0; i < n; i++) unpaired ^= 1L << next();
            System.out.println(unpaired == 0 ? 0 : 1);
        }
    }
}
