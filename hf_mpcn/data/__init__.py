"""Files and Hub data sets, read into SQuAD rows and word vectors."""
