model: null # the backbone's own text side, or MiniLM if it has none
