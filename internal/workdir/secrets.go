package workdir

import "regexp"

var (
	secretName = regexp.MustCompile(`(?i)(^|/)(\.env(\.[^/]+)?|\.envrc|[^/]+\.(env|pem|key|p12|pfx|jks|keystore|tfvars|tfstate)|id_(rsa|dsa|ecdsa|ed25519)|` +
		`\.(netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials)|\.?(credentials|secrets?)(\.(json|ya?ml|toml|ini|txt))?|service[-_]account[^/]*\.json|kubeconfig|\.kube/config|\.docker/config\.json)$`)
	sampleName = regexp.MustCompile(`(?i)[./](example|sample|template|dist)(\.env)?$`)
	secretText = regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY|\b(AKIA[0-9A-Z]{16}|gh[pousr]_\w{36}|github_pat_\w{40}|xox[abp]-\d[\w-]{20}|sk-(ant|proj)-[\w-]{30}|sk_live_\w{20}|AIza[\w-]{35})`)
)

// likelySecret goes by a file's name, and by the few keys whose form gives them away.
func likelySecret(name string, text []byte) bool {
	return secretName.MatchString(name) && !sampleName.MatchString("/"+name) || secretText.Match(text)
}
