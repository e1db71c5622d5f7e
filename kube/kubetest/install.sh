#!/bin/sh
# Prints the folder that holds the control plane, kubectl, helm and Prometheus, and first
# installs them from conda-forge if need be. Prints nothing if there is no way to get them.
set -eu

if [ -n "${LIMBO_CONTROL_PLANE:-}" ]; then
	echo "$LIMBO_CONTROL_PLANE"
	exit
fi

version=${KUBERNETES_VERSION:-1.34.3}
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/limbo/control-plane-$version

if [ ! -x "$prefix/bin/kube-apiserver" ] || [ ! -x "$prefix/bin/prometheus" ]; then
	installer=$(command -v micromamba || command -v mamba || command -v conda || true)
	if [ -z "$installer" ]; then
		cat >&2 <<-EOF
			There is no control plane, so whatever needs a real API server is skipped.
			To get one, install micromamba, mamba or conda, or set LIMBO_CONTROL_PLANE to a folder
			that holds etcd, kube-apiserver, kube-controller-manager, kubectl, helm, prometheus and promtool.
		EOF
		exit
	fi
	echo "Installing Kubernetes $version from conda-forge into $prefix" >&2
	rm -rf "$prefix"
	"$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
		"kubernetes-server=$version" "kubernetes-client=$version" etcd kubernetes-helm prometheus >&2
fi

# conda-forge's Prometheus comes without promtool. Debian's has it, and unpacking that takes no root.
unpack_promtool() (
	cd "$prefix" && apt-get download prometheus && dpkg-deb -x prometheus_*.deb debian &&
		mv debian/usr/bin/promtool bin/ && rm -r debian prometheus_*.deb
)
if [ ! -x "$prefix/bin/promtool" ] && ! command -v promtool >/dev/null && ! unpack_promtool >/dev/null 2>&1; then
	echo "There is no promtool, so the unit tests of the alert rules are skipped." >&2
fi
echo "$prefix/bin"
