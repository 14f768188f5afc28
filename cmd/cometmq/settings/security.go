package settings

import (
	"errors"
	"net/url"
	"strings"

	"github.com/cometmq/cometmq/handlers/access"
)

var security = Area{Title: "Access control and TLS", Scope: All}

// Who may call the API, and over what.
var (
	AdminAccount = security.Text(Def{Key: "adminAccount", Secret: true,
		Help: "KEY:SECRET of the first admin. Setting it turns access control on. Give every process the same one."},
		"", access.CheckAdminAccount)

	aclEnable = security.Bool(Def{Key: "aclEnable",
		Help: "RocketMQ's switch. When it is true, the process refuses to start without `adminAccount`."}, false)

	AddressListsBypass = security.Bool(Def{Key: "addressListsBypass",
		Help: "Make the address lists work as RocketMQ's do: they no longer restrict, a caller on the global list is an admin without credentials, and one on an account's list needs only its key."}, false)

	TrustedProxies = security.List(Def{Key: "trustedProxies",
		Help: "The addresses or CIDR blocks of proxies whose `X-Forwarded-For` is believed."}, addressOrBlock)

	AllowedHosts = security.List(Def{Key: "allowedHosts",
		Help: "Host names, besides localhost, by which a process on loopback with access control off may be reached."})

	CORSAllowedOrigins = security.List(Def{Key: "corsAllowedOrigins",
		Help: "The origins whose web pages may call the API, such as `https://app.example.com`, or `*`."}, webOrigin)

	TLSCertFile = security.Text(Def{Key: "tlsCertFile",
		Help: "A PEM certificate with its chain. With it the port speaks only HTTPS. All TLS files are read again when they change."}, "")

	TLSKeyFile = security.Text(Def{Key: "tlsKeyFile",
		Help: "The certificate's PEM private key, without a passphrase."}, "")

	TLSCAFile = security.Text(Def{Key: "tlsCaFile", DefaultText: "the system's",
		Help: "The PEM authorities to trust when calling the cluster's other processes."}, "")

	TLSClientCAFile = security.Text(Def{Key: "tlsClientCaFile",
		Help: "The PEM authorities that clients' certificates must come from. The cluster's processes show their own certificate."}, "")

	TLSClientAuth = security.Enum(Def{Key: "tlsClientAuth",
		Help: "Whether clients must show a certificate. `auto` is `required` once `tlsClientCaFile` is set."}, "auto", "required", "optional")
)

var _ = addCheck(func(v *Values) error {
	switch hasCert := TLSCertFile.Get(v) != ""; {
	case aclEnable.Get(v) && AdminAccount.Get(v) == "":
		return errors.New("aclEnable is true, so set adminAccount=KEY:SECRET: there is no stock password")
	case hasCert != (TLSKeyFile.Get(v) != ""):
		return errors.New("tlsCertFile and tlsKeyFile must be set together")
	case !hasCert && TLSClientCAFile.Get(v) != "":
		return errors.New("tlsClientCaFile needs tlsCertFile and tlsKeyFile")
	case TLSClientAuth.Get(v) != "auto" && TLSClientCAFile.Get(v) == "":
		return errors.New("tlsClientAuth needs tlsClientCaFile, the authorities to check clients' certificates against")
	}
	return nil
})

func addressOrBlock(text string) error {
	if _, err := access.ParseAddresses([]string{text}); err != nil {
		return wants("IP addresses or CIDR blocks, as in 10.0.0.0/8")
	}
	return nil
}

func webOrigin(text string) error {
	origin, err := url.Parse(text)
	if text != "*" && (err != nil || origin.Scheme == "" || origin.Host == "" || strings.Trim(origin.Path, "/") != "" || strings.Contains(text, "*")) {
		return wants("origins with a scheme and no path, as in https://app.example.com, or * alone")
	}
	return nil
}
