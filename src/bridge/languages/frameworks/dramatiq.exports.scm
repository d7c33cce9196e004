;! name = "Dramatiq"
;! through = "task"
;! languages = ["python"]
;! signs = ["dramatiq"]
;! words = ["actor"]
;! hint = '@[\w.]*actor\b'
;! users = ["python"]
;! by_name = false
;! senders = ["send", "send_with_options", "message", "message_with_options"]
;! askers = ["get_actor", "Message"]
;! entrance = "an actor"

((decorator) @export (#match? @export "^@([\\w.]*\\.)?actor\\b"))
((decorator (call arguments: (argument_list (keyword_argument name: (_) @_key value: (string (string_content) @as))))) @detail
  (#eq? @_key "actor_name"))
