"""What every layer needs: the language, errors, text files and the data folder."""
