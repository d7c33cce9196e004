;! name = "RQ"
;! through = "task"
;! languages = ["python"]
;! signs = ["rq"]
;! words = ["job"]
;! hint = '@[\w.]*job\b'
;! every_function = true
;! users = ["python"]
;! by_name = false
;! dotted = true
;! senders = ["delay", "enqueue"]
;! takers = ["enqueue", "enqueue_call", "enqueue_at", "enqueue_in", "prepare_data"]
;! askers = ["enqueue", "enqueue_call", "enqueue_at", "enqueue_in", "prepare_data"]
;! entrance = "a job"

((decorator) @export (#match? @export "^@([\\w.]*\\.)?job\\b"))
