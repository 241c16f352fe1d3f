"""Where the HTTP API is served, how it knows its callers, and how it words errors."""

from functools import cache

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import path
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError
from ninja.openapi.schema import OpenAPISchema, get_schema
from ninja.operation import Operation
from ninja.security import HttpBearer
from ninja.types import DictStrAny

from analyzer import __version__
from analyzer.errors import InputError
from webapp.accounts.models import ApiToken, User
from webapp.discovery import modules_with


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := ApiToken.user_of(token):
            request.user = user
        return user


class Api(NinjaAPI):
    def __init__(self) -> None:
        super().__init__(title="Offramp", version=__version__, urls_namespace="api", auth=Token())
        self._schema_at = cache(lambda prefix: get_schema(self, prefix))

    def get_openapi_schema(
        self, *, path_prefix: str | None = None, path_params: DictStrAny | None = None
    ) -> OpenAPISchema:
        """It is slow to build, and changes only with the code."""
        return self._schema_at(path_prefix or self.get_root_path(path_params or {}))

    def get_openapi_operation_id(self, operation: Operation) -> str:
        """Generated clients name their methods after this, so it keeps its released form."""
        feature = operation.view_func.__module__.split(".")[2]
        return f"webapp_{feature}_api_{operation.view_func.__name__}"


api = Api()
for module in modules_with("router", "webapp.api"):
    api.add_router("", module.router)


def _answer(kind: type[Exception], status: int) -> None:
    api.add_exception_handler(
        kind,
        lambda request, error: api.create_response(request, {"detail": str(error)}, status=status),
    )


_answer(InputError, 400)
_answer(PermissionDenied, 403)
_answer(Http404, 404)


@api.exception_handler(AuthenticationError)
def _unknown_token(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    detail = "Send a valid token as `Authorization: Bearer TOKEN`. `offramp token` makes one."
    response = api.create_response(request, {"detail": detail}, status=401)
    response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    detail = "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors)
    return api.create_response(request, {"detail": detail}, status=422)


urlpatterns = [path("api/v1/", api.urls)]
