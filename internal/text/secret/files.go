package secret

import (
	"path"
	"slices"
	"strings"
)

// privateFiles are patterns for the end of a path, in lower case.
var privateFiles = strings.Fields(`
	.env .env.* .env-* .env_* *.env .envrc .flaskenv .dev.vars
	*.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.keytab *.kdbx *.ovpn
	id_rsa* id_dsa* id_ecdsa* id_ed25519* ssh_host_*_key
	.netrc _netrc .pgpass pgpass.conf .my.cnf .mylogin.cnf .npmrc .yarnrc.yml .pypirc .git-credentials .htpasswd
	.s3cfg .boto .dockercfg .vault-token .vault_pass* .authinfo kubeconfig *.kubeconfig rclone.conf
	credentials .credentials credentials.* .credentials.* *[_\-]credentials.json *[_\-]creds.json auth.json
	secrets secrets.* .secrets .secrets.* *.secret *.secrets secret.y*ml client_secret*.json service[_\-]account*.json
	*.tfvars *.tfvars.json *.tfstate *.tfstate.backup wp-config.php
	.docker/config.json .kube/config gh/hosts.yml .m2/settings.xml etc/shadow etc/gshadow proc/*/environ`)

var privateFolders = []string{".ssh", ".gnupg", ".password-store", ".secrets", "secrets"}

// harmlessEndings are those of public keys, and of source code and manuals that are about secrets.
var harmlessEndings = strings.Fields(".pub .go .py .rb .rs .js .ts .java .c .h .md .rst .html")

// IsPrivateFile reports whether a path is that of a file whose contents must never be kept, not even
// masked: .env and its variants, keys and credentials. It looks only at the name, written with either slash.
func IsPrivateFile(file string) bool {
	file = path.Clean(strings.ToLower(strings.ReplaceAll(file, `\`, "/")))
	for _, backup := range []string{"~", ".bak", ".old", ".orig"} {
		file = strings.TrimSuffix(file, backup)
	}
	parts := strings.Split(file, "/")
	if slices.Contains(harmlessEndings, path.Ext(file)) && !strings.HasPrefix(path.Base(file), ".env") {
		return false
	}
	isPrivateFolder := func(part string) bool { return slices.Contains(privateFolders, part) }
	return slices.ContainsFunc(parts, isPrivateFolder) || slices.ContainsFunc(privateFiles, func(pattern string) bool {
		if end := pattern[strings.LastIndexAny(pattern, "*]")+1:]; !strings.HasSuffix(file, end) {
			return false
		}
		last := parts[max(0, len(parts)-1-strings.Count(pattern, "/")):]
		matches, _ := path.Match(pattern, strings.Join(last, "/")) // only a bad pattern fails
		return matches
	})
}

// samples are the words in the name of a .env file that is committed, and holds made-up values.
var samples = strings.Fields("example sample template dist defaults schema")

// IsDotenv reports whether a file's name is that of one with variables, such as .env.local.
func IsDotenv(name string) bool {
	hasName := name == ".envrc" || name == ".dev.vars" || strings.HasSuffix(name, ".env") ||
		strings.HasPrefix(name, ".env.")
	return hasName && !slices.ContainsFunc(samples, func(word string) bool { return strings.Contains(name, word) })
}
