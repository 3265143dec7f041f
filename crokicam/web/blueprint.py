"""What the app factory needs to know about a board or a hall."""

from __future__ import annotations

from dataclasses import dataclass

from fastapi import APIRouter


@dataclass(frozen=True)
class Blueprint:
    title: str
    access_rule: str  # opens the OpenAPI description
    api: tuple[APIRouter, ...]  # served under /api/v1
    pages: APIRouter
    # If given, only these paths can be read with no token, and all other reading takes turns.
    public_paths: frozenset[str] | None = None
