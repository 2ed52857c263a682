"""Web addresses, and the guard that keeps other people's addresses out of private networks."""

from __future__ import annotations

import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from urllib.parse import urljoin, urlsplit

from requests import PreparedRequest

_DEFAULT_PORTS = {"http": 80, "https": 443}
_NAT64 = IPv6Network("64:ff9b::/96")


class FetchError(Exception):
    """Why one address gave no page, in words for the report."""


class UnreachableError(FetchError):
    """No connection was made, so the fault may be at our end."""


class ProxyError(FetchError):
    """The proxy could not be reached, or would not pass the request on."""


class PrivateAddressError(FetchError):
    """The guard refused to connect."""


def canonical(url: str, base: str = "") -> str:
    """`url` as it is sent: absolute and quoted, without a fragment or a password."""
    request = PreparedRequest()
    try:
        request.prepare_url(urljoin(base, url.strip()), None)
        parts = urlsplit(request.url or "")
        if parts.scheme not in _DEFAULT_PORTS:
            raise FetchError("not an http or https address")
        host = parts.netloc.rpartition("@")[2]
        if parts.port == _DEFAULT_PORTS[parts.scheme]:
            host = host.rpartition(":")[0]
    except ValueError:
        raise FetchError("not a valid address") from None
    return parts._replace(netloc=host, fragment="").geturl()


def host_of(url: str) -> str:
    """The host's name, with its port where the address gives one."""
    return urlsplit(url).netloc.rpartition("@")[2]


def is_within(url: str, domains: Sequence[str]) -> bool:
    host = "." + (urlsplit(url).hostname or "").rstrip(".")
    return any(host.endswith("." + domain) for domain in domains)


def resolve(name: str) -> list[str]:
    try:
        return list(dict.fromkeys(str(found[4][0]) for found in socket.getaddrinfo(name, 0, type=socket.SOCK_STREAM)))
    except (OSError, UnicodeError):
        raise UnreachableError("host name not found") from None


def _destination(address: str) -> IPv4Address | IPv6Address:
    """Where a packet ends up: some IPv6 addresses only wrap an IPv4 one."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        return IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour or ip
    return ip


def is_permitted(address: str, allowed: Sequence[IPv4Network | IPv6Network]) -> bool:
    ip = _destination(address)
    special = ip.is_multicast or ip.is_reserved or (isinstance(ip, IPv6Address) and ip.is_site_local)
    return (ip.is_global and not special) or any(ip in network for network in allowed)


class Guard:
    """Decides which IP addresses a request may connect to.

    A name is resolved once a run and the connection goes to that answer, so the name cannot be pointed somewhere else
    after it is checked.
    """

    def __init__(self, allowed: Sequence[IPv4Network | IPv6Network], typed: Sequence[str]) -> None:
        self._allowed = allowed
        self._typed_hosts = {host_of(url) for url in typed}
        self._resolved: dict[str, list[str]] = {}

    def trust(self, url: str) -> str:
        """The rule that applies to `url`. A page cached under one rule is never served under another."""
        return "typed" if host_of(url) in self._typed_hosts else " ".join(map(str, self._allowed))

    def addresses(self, url: str, through_proxy: bool = False) -> list[str]:
        """The host's permitted addresses. A proxy picks its own among them, so it needs all to be permitted."""
        name = urlsplit(url).hostname or ""
        found = self._resolved.get(name) or self._resolved.setdefault(name, resolve(name))
        if host_of(url) in self._typed_hosts:
            return found
        refused = [address for address in found if not is_permitted(address, self._allowed)]
        if len(refused) == len(found) or (refused and through_proxy):
            raise PrivateAddressError(f"leads to the private address {refused[0]}; --allow-network permits a network")
        return [address for address in found if address not in refused]
