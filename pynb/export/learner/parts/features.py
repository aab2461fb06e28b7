"""What a message and a row of counts share: one cell holds many features."""

from .bags import Bags


class Features(Bags):
    def __init__(self, params, tokenizer=None):
        super().__init__(params)
        self.tokenizer = tokenizer
        self.kind = "text" if tokenizer else "count"
        self.vocabulary = None  # the features that scoring reads, if not the known ones

    def read(self, name, message):
        return self.tokenizer.count(message)

    def blank(self, model):
        blank = super().blank(model)
        blank.tokenizer = self.tokenizer
        return blank

    def estimate(self, classes):
        self.bags = self.bags_of(classes)
        self.in_use = self.known if self.vocabulary is None else self.vocabulary

    def known_of(self, features):
        return [feature for feature in features if feature in self.in_use]

    def saved(self, name, classes):
        data = super().saved(name, classes)
        if self.tokenizer:
            data["word_rules"] = self.tokenizer.rules
        return data

    def load(self, data, classes):
        super().load(data, classes)
        if self.tokenizer:
            self.tokenizer.rules = data["word_rules"]
