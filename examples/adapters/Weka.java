// pynb check --model multinomial --allow prior-add-one -- java -cp weka.jar Weka.java
import java.util.*;
import weka.classifiers.Classifier;
import weka.classifiers.bayes.*;
import weka.core.*;

public class Weka {
  /** The rows of numbers in the list that follows `key`. */
  static double[][] table(String line, String key) {
    String list = line.split("\"" + key + "\": \\[+")[1].split("\\]+(, \"|\\})")[0];
    return Arrays.stream(list.split("\\], \\["))
        .map(row -> Arrays.stream(row.split(", ")).mapToDouble(Double::parseDouble).toArray())
        .toArray(double[][]::new);
  }

  static String answer(String line) throws Exception {
    boolean isKnown = line.contains("\"gaussian\"") || line.contains("\"multinomial\"");
    boolean isOneFit = line.contains("\"params\": {}, \"X\"");
    if (!isKnown || !isOneFit || line.contains("sample_weight") || line.contains("null"))
      return "{\"unsupported\": true}";
    double[][] X = table(line, "X");
    double[] y = table(line, "y")[0];
    int width = X[0].length;
    FastVector attributes = new FastVector(), labels = new FastVector();
    for (int j = 0; j < width; j++) attributes.addElement(new Attribute("x" + j));
    for (int c = 0; c <= Arrays.stream(y).max().getAsDouble(); c++) labels.addElement("" + c);
    attributes.addElement(new Attribute("y", labels));
    Instances data = new Instances("case", attributes, X.length);
    data.setClassIndex(width);
    for (int i = 0; i < X.length; i++) {
      data.add(new Instance(1, Arrays.copyOf(X[i], width + 1)));
      data.lastInstance().setClassValue(y[i]);
    }
    Classifier model = line.contains("gaussian") ? new NaiveBayes() : new NaiveBayesMultinomial();
    model.buildClassifier(data);
    List<double[]> proba = new ArrayList<>();
    for (double[] row : table(line, "query")) {
      Instance query = new Instance(1, Arrays.copyOf(row, width + 1));
      query.setDataset(data);
      proba.add(model.distributionForInstance(query));
    }
    return "{\"proba\": " + Arrays.deepToString(proba.toArray()) + "}";
  }

  public static void main(String[] arguments) {
    for (Scanner input = new Scanner(System.in); input.hasNextLine(); ) {
      try {
        System.out.println(answer(input.nextLine()));
      } catch (Exception error) {
        System.out.println("{\"error\": \"" + error.getClass().getName() + "\"}");
      }
    }
  }
}
