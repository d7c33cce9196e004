"""The commands that are not verbs."""


class Tool:
    """Its module has `add_arguments(parser: ArgumentParser) -> None` and `run(arguments: Namespace) -> int`.

    The lines of the module's docstring that start with `$` are its examples.
    """

    def __init__(self, module: str, summary: str) -> None:
        self.module = module
        self.summary = summary


TOOLS = {
    "mcp": Tool("bridge.front.cli.mcp", "Serve the verbs as MCP tools, over stdio or HTTP."),
    "record": Tool("bridge.front.cli.record", "Run your test command, and note what each test runs."),
    "install": Tool("bridge.front.cli.install", "Add codebridge to an MCP client, or to all that are installed."),
    "uninstall": Tool("bridge.front.cli.uninstall", "Take codebridge out of MCP clients."),
    "hook": Tool("bridge.front.cli.hook", "Reply to an agent's grep or edit, as a hook of its client."),
    "servers": Tool("bridge.front.cli.servers", "Show this repository's language servers, or install them."),
    "trust": Tool("bridge.front.cli.trust", "Let language servers run a repository's build code."),
    "embeddings": Tool("bridge.front.cli.embeddings", "Install the model that lets search match by meaning."),
    "benchmark": Tool("bridge.front.cli.benchmark", "Count our tokens beside those of grep and reading, here."),
    "completion": Tool("bridge.front.cli.completion", "Print a completion script for bash, zsh or fish."),
    "cache": Tool("bridge.front.cli.cache", "Show or clear the indexes and logs."),
    "stop": Tool("bridge.front.cli.stop", "Stop the daemon and its language servers."),
}
