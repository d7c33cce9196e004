;! include = ["typescript", "ecmascript", "jsx"]
