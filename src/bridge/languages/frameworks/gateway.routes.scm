;! # syntax/proto.py reads the rules, so this file has only settings.
;! name = "grpc-gateway"
;! languages = ["proto"]
;! words = ["http"]
;! hint = 'rpc\s'
;! url_rewrites = [['\*\*', '{...}'], ['\*', '{one}'], ['\{\.\.\.\}', '*'], ['\{[\w.]+=((?:[^{}]|\{one\})*)\}', '\1'], [':', '\\:']]
