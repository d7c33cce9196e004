;! name = "Celery"
;! through = "task"
;! languages = ["python"]
;! signs = ["celery"]
;! words = ["task", "shared_task", "periodic_task"]
;! hint = '@[\w.]*task\b'
;! users = ["python"]
;! by_name = false
;! dotted = true
;! senders = ["delay", "apply_async", "delay_on_commit", "apply_async_on_commit", "apply", "s", "si", "signature", "map", "starmap", "chunks"]
;! askers = ["send_task", "signature"]
;! keys = ["task"]
;! entrance = "a task"

((decorator) @export (#match? @export "^@([\\w.]*[._])?task\\b"))
((decorator (call arguments: (argument_list (keyword_argument name: (_) @_key value: (string (string_content) @as))))) @detail
  (#eq? @_key "name"))
