import { execFile } from "node:child_process";

// Resolves to what the hook has to add, or to nothing if it fails.
function hook(event) {
  const [program, ...words] = settings.command;
  const options = { env: { ...process.env, ...settings.env }, timeout: settings.seconds * 1000 };
  return new Promise((resolve) => {
    const child = execFile(program, words, options, (_error, reply) => resolve(reply));
    child.stdin.on("error", () => {}).end(JSON.stringify(event));
  })
    .then((reply) => JSON.parse(reply).additional_context)
    .catch(() => undefined);
}

export const Codebridge = async ({ directory }) => ({
  event: async ({ event }) => {
    if (event.type === "session.created") hook({ hook_event_name: event.type, cwd: directory });
  },
  "tool.execute.after": async ({ tool, sessionID, args }, result) => {
    if (!settings.tools.includes(tool)) return;
    const call = { tool_name: tool, tool_input: args, session_id: sessionID, cwd: directory };
    const text = await hook({ hook_event_name: "tool.execute.after", ...call });
    if (text) result.output += `\n\n${text}`;
  },
});
