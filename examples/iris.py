"""Fisher's irises: how good is the model, and why that answer? Run: python -m examples.iris"""

from pynb import GaussianNB
from pynb.datasets import IRIS_COLUMNS, IRIS_SPECIES, load_iris, train_test_split
from pynb.metrics import accuracy_score, f1_score, precision_score, recall_score

X, y = load_iris()
flowers, species = [dict(zip(IRIS_COLUMNS, row)) for row in X], [IRIS_SPECIES[code] for code in y]
X_train, X_test, y_train, y_test = train_test_split(
    flowers, species, test_size=0.3, random_state=42
)

model = GaussianNB().fit(X_train, y_train)
predicted = model.predict(X_test)
print(f"accuracy  {accuracy_score(y_test, predicted):.3f}")
for name, measure in [("precision", precision_score), ("recall", recall_score), ("F1", f1_score)]:
    print(f"{name:9} {measure(y_test, predicted, average='macro'):.3f}")

print(f"\n{X_test[0]}\n{model.explain(X_test[0])}")
