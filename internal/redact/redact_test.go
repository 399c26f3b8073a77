package redact

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	gitleaks "github.com/zricethezav/gitleaks/v8/config"
	"pgregory.net/rapid"
)

// noise is a random-looking string, built here so that no scanner takes this file for a leak.
func noise(n int) string {
	const alphabet = "aB3xK9mQ2vL7pZ4wR8nT5cY1hG6dJ0fSu"
	var b strings.Builder
	for i := range n {
		b.WriteByte(alphabet[(i*i+7*i+n)%len(alphabet)])
	}
	return b.String()
}

func TestOnlyTheSecretGoes(t *testing.T) {
	// The secret is what stands between ‹ and ›.
	secret := regexp.MustCompile(`(?s)‹(.*?)›`)
	for _, marked := range []string{
		`mysql -u root -p‹hunter2› shop`,
		`ssh h "mysql -p‹hunter2›" && echo "ok"`,
		`export A=1 DB_PASSWORD='‹it'\''s a b›' B=2; make`,
		`psql postgres://app:‹p@ss/w0rd›@db.acme.test:5432/shop?a=b@c`,
		`curl -H "Authorization: Bearer ‹abc123›" 'https://a.test/?token=‹x1y2z3›&page=2'`,
		`{"user": "ana", "password": "‹a \" b›", "port": 5432}`,
		`mysql -p‹MyPassword› shop`,
		"password = ‹super_secret_value›",
		`sshpass -p ‹hunter2› ssh -p 2222 h`,
		"db:\n  password: ‹correct horse battery› # old\n  port: 5432",
		"The password is ‹swordfish›.",
		"USER  PASSWORD   ROLE\nana   ‹swordfish›  admin\nbob   ‹harbor77›   viewer\n3 rows",
		"INSERT INTO t (name, password) VALUES ('ana', '‹swordfish›');",
		`{user:"ana",pwd:"‹swordfish›"}`,
		`["redis-cli", "-a", "‹swordfish›", "ping"]`,
		"agentctl register -t ‹3f5a7c9e1d9b2e4d1f0a3c5e7d9b1f3a› --id 9b2e4d1f0a3c5e7d9b1f3a5c7e9d1b3f",
		"boxctl add system user jsmithson42 ‹swordfish77› --shell sh",
		"BILLING_SK=‹3f5a7c9e1d9b2e4d1f0a3c5e7d9b1f3a› make",
		`{&quot;password&quot;:&quot;‹swordfish›&quot;}`,
		"./backup -h db1 -u ana -p ‹swordfish› shop",
		"│ Error: the request to the server was refused with token ‹ghp_" + noise(36)[:9] + "›\n│ ‹" + noise(36)[9:] + "› today",
		"Sign in at once as the administrator, whose password is\n‹swordfish77› until Friday.",
		"token ‹ghp_" + noise(36) + "›\n123456789012\nall good",
		"export STRIPE=‹sk_live_" + noise(24) + "›\ndone",
		"AWS_SECRET_ACCESS_KEY=‹" + noise(40) + "›\ni-0abc1234def567890\nus-east-1",
		"a line of output that was wrapped ‹ghp_" + noise(36)[:5] + "›\n‹" + noise(36)[5:] + "› and more",
		"-----BEGIN PRIVATE KEY-----\n‹" + noise(64) + "›\n‹AbC=›\n-----END PRIVATE KEY-----\nnext",
		"before\n[… 9 bytes omitted …]\n‹" + noise(64) + "›\n‹AbC=›\n-----END PRIVATE KEY-----",
	} {
		text, want := secret.ReplaceAllString(marked, "$1"), secret.ReplaceAllLiteralString(marked, Mask)
		if got := new(Redactor).Text(text); got != want {
			t.Errorf("\n got %q\nwant %q", got, want)
		}
	}
}

func TestWhatPeopleWantRememberedStays(t *testing.T) {
	for text := range strings.SplitSeq(`export TOKEN=$(vault print token) PASSWORD="$PW" API_KEY=${KEY}
mysql -u root -p shop_2024
SSH_AUTH_SOCK=/tmp/ssh-XXXXab12/agent.4411
az login -t 6b1f0c1e-1f7a-4a55-9a0c-0e5f3f1d2a77
kubectl -n auth logs -p api-7f9c6d5b8-x2k4q
LISTEN 0 100 [::]:25 [::]:*
redis-cli ACL SETUSER worker off >/dev/null
user ana pass rate dropped
sed -i 's/password/passphrase/g' README
consul kv get app/db/password -recurse
argocd app set server -p image.tag=v2
aws ssm put-parameter --value debug --name /prod/log_level
docker run -p 3306:3306 mysql -p3307:3306
ssh -p 2222 -i ~/.ssh/id_rsa -o PasswordAuthentication=no ops@10.0.0.50
mkdir -p build && docker login --password-stdin -u ci registry.acme.test
kubectl get secret db-credentials-v2 -n prod1
kubectl create secret tls web-tls2 --key tls.key --cert tls.crt
aws secretsmanager describe-secret --secret-id prod/db/password2
arn:aws:secretsmanager:us-east-1:123456789012:secret:prod/db-AbC123
aws kms describe-key --key-id 1234abcd-12ab-34cd-56ef-1234567890ab
aws s3api get-object --bucket b --key logs/2027/01/02/app-7f9c6d5b8-x2k4q.log out
terraform force-unlock 7c1e4b2a-9d3f-4e8a-b6c5-0f1e2d3c4b5a
terraform init -backend-config="key=env/prod2/terraform.tfstate"
      + password = (sensitive value)
random_password.db: Creation complete after 0s [id=none]
aws_secretsmanager_secret.db: Refreshing state... [id=prod-db-2]
aws_iam_access_key.ci: Creating...
commit 9b2e4d1f0a3c5e7d9b1f3a5c7e9d1b3f5a7c9e1d
git commit -m "Fix token refresh for oauth2 clients"
git commit -m "auth: retry 401s"
git checkout -b fix/password-reset-OPS-1234
image: datadog/agent@sha256:3f5a7c9e1d9b2e4d1f0a3c5e7d9b1f3a5c7e9d1b3f5a7c9e1d9b2e4d1f0a3c5e
ED25519 key fingerprint is SHA256:`+noise(43)+`.
ssh-ed25519 AAAAC3NzaC1lZDI1NTE5`+noise(48)+` ana@laptop
golang.org/x/sys v0.1.0 h1:`+noise(43)+`=
https://docs.google.com/document/d/`+noise(44)+`/edit
arn:aws:iam::123456789012:role/MyStack-LambdaExecutionRole5B2F8A1C-1XK9ZP3QW7RTY
arn:aws:sts::123456789012:assumed-role/AWSReservedSSO_AdministratorAccess_0a1b2c3d4e5f6a7b/ana
api-gateway-7f9c6d5b8-x2k4q   1/1   Running   0   3d
default-token-x7k2p   kubernetes.io/service-account-token   3   12d
    SecretName:  default-token-x7k2p
      DB_PASSWORD:  <set to the key 'password' in secret 'db'>  Optional: false
Error from server (NotFound): secrets "db-v2" not found
MountVolume.SetUp failed for volume "certs" : secret "web-tls2" not found
FATAL:  password authentication failed for user "app1"
ERROR 1045 (28000): Access denied for user 'root'@'10.0.0.5' (using password: YES)
ops@10.0.0.50: Permission denied (publickey,password).
[sudo] password for ana1:
ops@10.0.0.50's password:
Failed password for root from 10.0.0.9 port 51234 ssh2
passwd: password updated successfully
error: invalid token: expired
failed to get token: oauth2: cannot fetch token: 401 Unauthorized
An error occurred (ExpiredToken) when calling the GetCallerIdentity operation: The security token included in the request is expired
bash: syntax error near unexpected token 'newline'
GITHUB_TOKEN: unbound variable
KeyError: 'API_KEY'
/etc/passwd:root:x:0:0:root:/root:/bin/bash
--- PASS: TestToken2 (0.00s)
PASS=12 FAIL=0
PWD=/home/ana/work
proxy_pass http://127.0.0.1:8080;
http://localhost:8080/users/ana@acme.test
    "NextToken": "abc123def456",
max_tokens=4096 token_ttl=3600 password_file=/run/pw
  --password string   Password for the registry
  --token TOKEN
the password is expired
rotate the password before 2027-03-01
# todo: rotate the token for api-gateway2
# ruled out: password is correct
# note: the API key is in 1Password
# note: the password is in vault at secret/prod/db1
docker run -u 1000:1000 -u app1:staff -p 8080:80 nginx:1.27-alpine3@sha256:3f5a7c9e1d
psql -U app -p 15432 shop
journalctl -u nginx -p err..alert
gcloud projects add-iam-policy-binding p --member=user:Ana2@acme.test
password = os.getcwd()
self.token = nextchar
cache_token = current_token
def connect(user, pwd=None):
headers["Authorization"] = "Basic " + encoded
http2cipher_TLS_RSA_WITH_NULL_MD5_96
a senha está no cofre`, "\n") {
		if got := new(Redactor).Text(text); got != text {
			t.Errorf("\n%q\nbecame %q", text, got)
		}
	}
	certificate := "-----BEGIN CERTIFICATE-----\n" + noise(64) + "\n" + noise(63) + "=\n-----END CERTIFICATE-----\n"
	if got := new(Redactor).Text(certificate); got != certificate {
		t.Errorf("a certificate became %q", got)
	}
}

func TestOrdinaryCommandsAndOutputStay(t *testing.T) {
	data, err := os.ReadFile("testdata/ordinary.txt")
	if err != nil {
		t.Fatal(err)
	}
	// As one text, since a line can be taken for the rest of the one above.
	want, got := strings.Split(string(data), "\n"), strings.Split(new(Redactor).Text(string(data)), "\n")
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("\n%q\nbecame %q", want[i], got[i])
		}
	}
}

func TestTheWordsAreSorted(t *testing.T) {
	for word := range strings.FieldsSeq(words) {
		if !listed(word) {
			t.Errorf("%q is out of order", word)
		}
	}
}

func TestTheScannerStopsAtEveryWordOfTheLexicon(t *testing.T) {
	for word := range strings.FieldsSeq(lexicon + " pw") {
		for _, name := range []string{word, "db_" + word, "db" + strings.ToUpper(word[:1]) + word[1:] + "Prod"} {
			if _, _, stem := theAlphabet().word(name, 0); !stem {
				t.Errorf("%s is passed over", name)
			}
		}
	}
}

func TestASecretStaysMasked(t *testing.T) {
	var r Redactor
	r.Text("export DB_PASSWORD=swordfish POSTGRES_PASSWORD=postgres")
	if got := r.Text("psql postgres: swordfish, swordfishes"); got != "psql postgres: [REDACTED], swordfishes" {
		t.Errorf("got %q", got)
	}
	for i := range 3 * maxSeen {
		r.Learn(fmt.Sprint(noise(200), i))
	}
	if len(r.Secrets()) > maxSeen || r.seen.bytes > maxSeenBytes+maxSeenValue || r.Text("swordfish") != Mask {
		t.Errorf("after a flood: %d values, %d bytes, swordfish is %q", len(r.Secrets()), r.seen.bytes, r.Text("swordfish"))
	}
}

func TestEveryVendorRuleIsReadAndCompiles(t *testing.T) {
	if got, want := len(readVendorRules(gitleaks.DefaultConfig)), strings.Count(gitleaks.DefaultConfig, "[[rules]]"); got != want {
		t.Errorf("read %d rules of %d", got, want)
	}
	for _, keywords := range vendorKeywords() {
		for _, k := range keywords {
			if k.rule.pattern().MatchString("") {
				t.Errorf("rule %s matches anything", k.rule.id)
			}
		}
	}
}

func checkPromises(t interface{ Fatalf(string, ...any) }, text string) {
	once := new(Redactor).text(text) // with no net under it
	if twice := new(Redactor).Text(once); twice != once {
		t.Fatalf("%q became %q and then %q", text, once, twice)
	}
	if strings.Count(once, "\n") != strings.Count(text, "\n") {
		t.Fatalf("%q became %q, with other lines", text, once)
	}
}

func TestMaskingTwiceChangesNothing(t *testing.T) {
	pieces := append(strings.Split("password,token,--secret,key,mysql -p,curl -u ,echo , | sudo -S,a://u:,@h,is,hunter2,é,: ,=, ,\n,',\",\\,{,<<< ,$6$,"+
		"-----BEGIN PRIVATE KEY-----,-----END PRIVATE KEY-----,kind: Secret\ndata:\n ,Cookie: a=,value,user,login,(,),|,- ,<,>,\t,-u , -p ,[,VALUES ,admin,/,ctl add , -k ,swordfish77,A_B=,&quot;,AUTH,\" \",chpasswd:,connect", ","), noise(20), noise(40))
	rapid.Check(t, func(t *rapid.T) {
		checkPromises(t, strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), ""))
	})
}

func FuzzText(f *testing.F) {
	f.Add("mysql -p'a b' x://u:p@h \"password\": \"x\" -> \"y\"\n  token: |\n    " + noise(40) + "\nthe password is a1b2c3")
	f.Add("curl -b 'a=12345678' -u a:b; echo x | chpasswd <<< y\nIDENTIFIED BY 'x' login: a / b1c2d3 h:5432:a:b:c")
	f.Add("ctl add user a swordfish77 -k 3f5a7c9e1d9b2e4d1f0a\n\"AUTH\" \"a\" \"b\" a0=\"mysql\" a1=\"-px\" connect(u, 'sa', 'x')")
	f.Fuzz(func(t *testing.T, text string) { checkPromises(t, text) })
}
