"""Web frameworks that code imports, and that no query file reads."""

import re

from bridge.reading.pacing import paced
from bridge.reading.reader import Reader
from bridge.syntax.routes.frameworks import frameworks

# By family, the modules. One is passed over once a query file has the name before its colon.
_MODULES = {
    "python": "aiohttp:aiohttp.web bottle cherrypy falcon litestar ninja pyramid quart sanic "
    "starlette:starlette.routing tornado:tornado.web blacksheep robyn chalice connexion",
    "javascript": "fastify hono koa hapi:@hapi/hapi restify polka elysia h3 nextjs:next/server sveltekit:@sveltejs/kit "
    "remix:@remix-run/node trpc:@trpc/server adonis:@adonisjs/core oak:@oak/oak",
    "go": "echo:github.com/labstack/echo fiber:github.com/gofiber/fiber gorilla:github.com/gorilla/mux "
    "httprouter:github.com/julienschmidt/httprouter iris:github.com/kataras/iris beego:github.com/beego/beego "
    "huma:github.com/danielgtaylor/huma",
    "rust": "rocket warp poem salvo tide",
    "jvm": "jaxrs:javax.ws.rs jaxrs:jakarta.ws.rs ktor:io.ktor.server micronaut:io.micronaut.http javalin:io.javalin "
    "vertx:io.vertx.ext.web play:play.api.mvc http4s:org.http4s",
    "php": r"symfony:Symfony\Component\Routing slim:Slim",
    "ruby": "sinatra grape roda hanami",
    "elixir": "phoenix:Phoenix.Router",
    "swift": "vapor:Vapor",
    "dart": "shelf:package:shelf_router",
}


async def unread_frameworks(reader: Reader) -> list[str]:
    """Each with a file that imports it."""
    found: dict[str, str] = {}
    for family, entries in _MODULES.items():
        for name, _, module in (entry.partition(":") for entry in entries.split()):
            if (
                name not in frameworks()
                and name not in found
                and (path := await _importer(reader, module or name, family))
            ):
                found[name] = path
    return [f"{name} ({path})" for name, path in found.items()]


async def _importer(reader: Reader, module: str, family: str) -> str | None:
    starts = re.compile(re.escape(module) + r"(?![\w-])").match
    async for path in paced(filter(reader.scope.admits_path, reader.snapshot.holding(module, family))):
        if any(starts(f"{one.module}.{one.name}") for one in reader.document(path).facts.imports):
            return path
    return None
