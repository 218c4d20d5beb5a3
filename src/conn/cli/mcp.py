"""`conn mcp`: the MCP server on stdio."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--name",
        metavar="AGENT",
        help="what cards and the log call this agent (default: the MCP client's own name)",
    )


def run(options: argparse.Namespace) -> int:
    from conn.agents.mcp_server import serve

    serve(options.config_dir, options.name)
    return 0
