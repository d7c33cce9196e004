"""Runs a client against a model on loopback that makes a fixed list of tool calls, and prints what it was sent.

    python scripted_model.py PLAN.json

The plan has the `command`, its `env` and `cwd`, the `port`, and the `steps`, each a tool's name and arguments. Start
this in a network namespace of its own, so that the client can reach nothing else.
"""

import fcntl
import json
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_SET_FLAGS, _UP_LOOPBACK = 0x8914, 0x49


def gemini(request, steps):
    parts = [part for turn in request["contents"] for part in turn["parts"]]
    results = [json.dumps(part["functionResponse"]) for part in parts if "functionResponse" in part]
    tools = [one["name"] for group in request.get("tools", ()) for one in group.get("functionDeclarations", ())]
    step = steps[len(results) :][:1] if tools else []
    part = {"functionCall": {"name": step[0][0], "args": step[0][1]}} if step else {"text": "done"}
    return tools, [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


def responses(request, steps):
    done = sum(item.get("type", "").endswith("_call_output") for item in request["input"])
    tools = [f"{one['name']}/{inner['name']}" for one in request["tools"] for inner in one.get("tools", ())]
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
    for name, arguments in steps[done:][:1]:
        space, _, name = name.rpartition("/")
        item = {"type": "function_call", "call_id": f"call{done}", "name": name, "arguments": json.dumps(arguments)}
        item |= {"namespace": space} if space else {}
    return tools, [
        {"type": "response.created", "response": {"id": f"r{done}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"r{done}"}},
    ]


def completions(request, steps):
    done = sum(message["role"] == "tool" for message in request["messages"])
    tools = [one["function"]["name"] for one in request.get("tools", ())]
    delta, reason = {"role": "assistant", "content": "done"}, "stop"
    for name, arguments in steps[done:][:1] if tools else ():
        call = {"name": name, "arguments": json.dumps(arguments)}
        calls = [{"index": 0, "id": f"call{done}", "type": "function", "function": call}]
        delta, reason = {"role": "assistant", "tool_calls": calls}, "tool_calls"
    return tools, [{"id": "r", "choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}]


def messages(request, steps):
    blocks = [block for turn in request["messages"] if isinstance(turn["content"], list) for block in turn["content"]]
    done = sum(block["type"] == "tool_result" for block in blocks)
    tools = [one["name"] for one in request.get("tools", ()) if not one.get("defer_loading")]
    block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": "done"}, "end_turn"
    for name, arguments in steps[done:][:1] if tools else ():
        block = {"type": "tool_use", "id": f"toolu_{done}", "name": name, "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}, "tool_use"
    usage = {"input_tokens": 1, "output_tokens": 1}
    start = {"id": f"msg_{done}", "type": "message", "role": "assistant", "model": request["model"], "content": []}
    return tools, [
        {"type": "message_start", "message": start | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


APIS = {":streamGenerateContent": gemini, "/responses": responses, "/completions": completions, "/messages": messages}


def serve(plan, heard):
    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            api = next((api for end, api in APIS.items() if self.path.partition("?")[0].endswith(end)), None)
            if not api:
                return self.send_error(404)
            tools, events = api(request := json.loads(body), plan["steps"])
            heard.append({"tools": tools, "request": request})
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in events:
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
            return None

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", plan["port"]), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()


def main():
    with open(sys.argv[1], encoding="utf-8") as file:
        plan = json.load(file)
    assert [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))] == [], "the network is reachable"
    with socket.socket() as control:
        fcntl.ioctl(control, _SET_FLAGS, struct.pack("16sH14x", b"lo", _UP_LOOPBACK))
    heard = []
    serve(plan, heard)
    streams = {"stdin": subprocess.DEVNULL, "stdout": sys.stderr}
    done = subprocess.run(plan["command"], env=plan["env"], cwd=plan["cwd"], timeout=200, check=False, **streams)
    json.dump(heard, sys.stdout)
    return done.returncode


if __name__ == "__main__":
    sys.exit(main())
