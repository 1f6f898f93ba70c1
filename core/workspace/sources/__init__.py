"""Data from elsewhere, fetched only on request: published loci, and public services."""

from locuslens.core.workspace.sources import published, regulation, services
from locuslens.core.workspace.sources.download_request import DownloadRequest, Quote

__all__ = ["DownloadRequest", "Quote", "published", "regulation", "services"]
