//! Masking. In a case, `«…»` marks what must be masked; everything else must stay.

use logpane::export::mask::{Kind, MASK, Masker};
use logpane::parse::Grammar;

/// `§` splits a made-up token, so that secret scanners do not take this file for a leak.
fn check(cases: &[&str]) {
    let wrong = cases.iter().filter_map(|case| {
        let case = case.replace('§', "");
        let input = case.replace(['«', '»'], "");
        let expected: Vec<&str> =
            case.split(['«', '»']).enumerate().map(|(n, s)| if n % 2 == 1 { MASK } else { s }).collect();
        let masked = Masker::new().mask(&input);
        let again = Masker::new().mask(&masked);
        (masked != expected.concat() || again != masked).then(|| format!("{case}\n  gave {masked}\n  then {again}"))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

const BODY: &str = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7madeUp0+/key";
const BEGIN: &str = "-----BEGIN RSA PRIVATE§ KEY-----";
const END: &str = "-----END RSA PRIVATE KEY-----";

#[test]
fn credentials_in_headers() {
    check(&[
        "Authorization: Bearer «abc123.def-456» sent",
        r#"curl -H "Authorization: Bearer «shelf»" -H "Accept: */*""#,
        r#"{"Authorization":["Basic «YW5hOnBpY2s=»"],"Accept":["*/*"]}"#,
        "map[Authorization:[Token «0a1b2c3d»] Accept:[*/*]]",
        "authorization=«0a1b2c3d4e» next=1",
        "using bearer «x7Kq-91mZp» for depot",
        "sent Basic «YW5hOnBpY2tlcjE5» twice",
        "Cookie: «sid=a1b2; theme=dark»\nHost: depot",
        "jwt «eyJ§hbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbmEifQ.c2ln-bmF_0» expired",
        r"body\n«eyJ§hbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbmEifQ.c2ln»\n",
    ]);
}

#[test]
fn short_names_of_passwords() {
    check(&[
        "keytool -storepass «ch4ngeit» -keypass «ch4ngeit»",
        "DB_PW=«s3cr3t» ran",
        "x-functions-key: «a1B2c3D4e5»",
    ]);
}

#[test]
fn passwords_in_urls() {
    check(&[
        "postgres://ana:«s3cr3t»@db:5432/bins",
        "redis://:«p@ss:word»@cache:6379",
        "amqp://ana:«a/b+c»@mq/",
        r"https:\/\/ana:«pick»@depot.example\/",
        "next=https%3A%2F%2Fana%3A«pick»%40depot.example",
        "https://«0123456789abcdef0123456789»@git.example/a.git",
        "dsn ana:«pick»@tcp(db:3306)/bins",
        "curl -s -u ana:«pick» https://depot.example",
    ]);
}

#[test]
fn named_values_in_every_syntax() {
    check(&[
        "user=ana password=«hunter» n=1",
        "password=«a,b;c&d}e» n=1",
        "password=«pässwörd»",
        r#"db_password="«a \"b\" c»" n=1"#,
        "login failed, password: «hunter2» for ana",
        "tried password: «hunter»",
        "db:\n  password: «correct horse battery»\n  user: ana",
        r#"{"apiKey": "«k1»", "n": 1, "client_secret":"«my-own-words»"}"#,
        r#"body="{\"password\":\"«a\\\"b»\",\"n\":1}""#,
        r#""{\\\"token\\\":\\\"«t0k»\\\"}""#,
        r#"{"password":["«a", "b»"],"n":1}"#,
        "{'password': '«pick»', 'token': b'«t0k»'}",
        r#"db.Config{User:"ana", Password:"«pick»", BearerToken:"«t0k»"}"#,
        "{User:ana Password:«two words» Host:db}",
        "{User:ana Token:«t0k»}",
        "&Login{User:ana,Password:«pick»,Host:db,}",
        r#"map[string][]uint8{"password":[]uint8{«0x68, 0x69»}}"#,
        "map[password:[«104 105»] user:[97]]",
        "&EnvVar{Name:DB_PASSWORD,Value:«pick»,ValueFrom:nil,}",
        "{Name:API_TOKEN Value:«t0k» ValueFrom:nil}",
        r#"{"name":"DB_PASSWORD","value":"«pick»"}"#,
        "- name: API_TOKEN\n  value: «shelf»",
        "depot --password=«pick» --token «a1b2c3.d4e5» --db-password «pick» -v",
        r#"["--password","«pick»","-v"]"#,
        "GET /bins?access_token=«t0k»&limit=5&sig=«a1B2c3D4e5F6g7%3D» HTTP/1.1",
        "next=%2Fbins%3Ftoken%3D«t0k»%26n%3D1",
        "PGPASSWORD=«pick» AWS_SECRET_ACCESS_KEY=«/a1B+c2D/e3F» DB_PASS=«pick»",
        "Server=db;Pwd=«pick»;AccountKey=«a1B2==»;Port=1",
        "<password>«pick»</password>",
        "password => '«pick»', secret = «hunter2»",
        r#"{"auths":{"r.example":{"auth":"«YW5hOnBpY2tlcjE5»"}}}"#,
        "password: |-\n  «first»\n\n  «second»\nuser: ana",
        "token=<\n\t«first»\n\t«second»\n > n=1",
        "X-Api-Key: «shelf»\nHost: depot",
        "loaded client_secret: «shelf»",
        "client-key-data: «QUJD0a1b»",
        "CREATE USER ana WITH PASSWORD '«pick»';",
        r#"msg="cut off" password="«pick and so o»"#,
        r#"msg="login password=«pick»" n=1"#,
    ]);
}

#[test]
fn names_in_forms_commands_queries_and_notes() {
    check(&[
        "user[name]=ana&user[password]=«pick»&password_confirmation=«pick»",
        "DB_PASSWORD_2=«pick» password1=«pick»",
        "[('user', 'ana'), ('password', '«pick»')]",
        "-\tName: \"DB_PASSWORD\",\n-\tValue: \"«pick»\",",
        "mysql -h db -u ana -p«pick» bins; sshpass -p «pick» ssh depot",
        "docker login -u ana -p «pick» r.example && redis-cli -h cache -a «pick» ping",
        "password!=«pick» level=error",
        "the password is «hunter2» and the token was «a1B2c3D4e5F6g7»",
        "h=Bearer+«abc123.def-456»",
    ]);
}

#[test]
fn escapes_hide_no_secret() {
    check(&[
        r#""POST /login" 200 "{\x22user\x22:\x22ana\x22,\x22password\x22:\x22«a\x5C\x22b c»\x22}""#,
        r#"{"Body":"{\u0022token\u0022:\u0022«a1\u002Bb2»\u0022}","n":1}"#,
        r#"{"msg":"password\u003d«pick» \u003csecret\u003e«S3cr3t»\u003c/secret\u003e"}"#,
        r#"{"msg":"sent Bearer «abc123\/def\u002B456» twice"}"#,
        "GET /in?state=%7B%22password%22%3A%22«a%20b»%22%7D HTTP/1.1",
        "{&quot;password&quot;:&quot;«pick»&quot;}",
        "Mar  9 14:05:07 elm app[7]: config:#012api-key: «a1b2c3»",
        "Mar  9 14:05:07 elm app[7]: headers:#012#011Authorization: Token «0a1b2c3d»",
        r#"7,"{""password"":""«pick»"",""n"":1}",ok"#,
        "db:\n  password:\n    «pick3r»\n  secret:\n    name: shelf\n  token:\n  port: 5",
        r#"{"config":"db:\n  password: «correct horse battery»\n  token: |\n    «shelf»","n":1}"#,
    ]);
}

#[test]
fn keys_known_by_their_shape() {
    check(&[
        "id «AKIA§0123456789ABCDEF» denied",
        "key «AIza§0123456789abcdefghijABCDEFGHIJ-_012»",
        "cloning with «ghp_§0123456789abcdefghijABCDEFGHIJ012345».",
        "«glpat-§0123456789abcdefghij» «xoxb-§0123456789-abcdef»",
        "oc login «sha256~§0123456789abcdefghijABCDEFGHIJ0123456789abc»",
        "data «LS0tLS1CRUdJTiB§QUklWQVRFIEtFWS0tLS0tCk1JSQ==» read",
    ]);
}

#[test]
fn private_keys_keep_their_lines() {
    check(&[
        &format!("key:\n{BEGIN}\n«{BODY}»\n«{BODY}»\n«Ab0=»\n{END}\ndone"),
        &format!("10:00:01 a[1]: {BEGIN}\r\n10:00:01 a[1]: «{BODY}»\r\n10:00:01 a[1]: «Ab0=»\r\n10:00:01 a[1]: {END}"),
        &format!(r#"{{"pem":"{BEGIN}\n«{BODY}\n{BODY}\nAb0=»\n{END}\n","n":1}}"#),
        &format!("{BEGIN} «{BODY} Ab0=» {END}"),
        &format!(r#"pem="{BEGIN}\n«{BODY}\nAb»" cut=true"#),
        &format!("{BEGIN}\nProc-Type: 4,ENCRYPTED\n\n«{BODY}»\n{END}"),
        &format!("expected {BEGIN} at the start of the file"),
        &format!("-----BEGIN CERTIFICATE-----\n{BODY}\n-----END CERTIFICATE-----"),
    ]);
}

#[test]
fn a_private_key_is_followed_across_records() {
    let mut masker = Masker::new();
    let begin = BEGIN.replace('§', "");
    let masked = [&begin, BODY, "Ab0=", END, BODY].map(|record| masker.mask(record));
    assert_eq!(masked, [&begin, MASK, MASK, END, BODY]);
    assert_eq!(masker.report()[0].count, 1);
}

#[test]
fn near_misses_stay() {
    check(&[
        "Unable to authenticate the request: invalid bearer token, token lookup failed",
        "Basic authentication is off; Bearer realm=depot",
        r#"secret="depot/shelf-tls" secretName=shelf-tls imagePullSecret: depot-pull-x7k2p"#,
        r#"secret "shelf-token-x7k2p" not found"#,
        r#"Couldn't get secret depot/cookie-secret: object "depot"/"cookie-secret" not registered"#,
        "failed to list *v1.Secret: secrets is forbidden",
        "Failed to watch *v1.Secret: Unauthorized",
        "cannot fetch token: connection refused",
        "invalid password: must have 8 characters",
        "open /etc/passwd: permission denied",
        "--token-auth-file=/etc/tokens.csv --token=/var/run/secrets/token --tls-private-key=/etc/tls/tls.key",
        "the flag --token is deprecated",
        "the password is wrong, the token was expired_or_revoked and the password is: required by policy",
        r#"{"password":"","user":"ana"} mysql --port 3306 docker login --password-stdin"#,
        r#"password="" token=null secret=*** api_key=<redacted> password=${DB_PASSWORD} automountToken=true"#,
        "{User:ana Password: Host:db Secret:nil}",
        "&Volume{Secret:&SecretVolumeSource{SecretName:shelf-tls,},}",
        r#"{"secret":{"name":"shelf"},"key":"depot/picker-0","nextPageToken":"a1b2","max_tokens":5}"#,
        "--- PASS: TestFill (0.01s) bypass=cache monkey=1 PWD=/home/ana auth=webhook",
        "https://depot.example:8443/pull/shelf@sha256:0a1b ssh://git@git.example:22/a",
        r#"msg="enter password=" next="x""#,
    ]);
}

#[test]
fn stand_ins_are_consistent() {
    let mut masker = Masker::with_stand_ins(&["node-a"]);
    assert_eq!(
        masker.mask("node-a dial 10.1.2.3:443, [fd00::1:2]:80 and DB.depot.com for ana@depot.com; pod etcd-node-a"),
        "host-1.example dial 198.18.0.1:443, [2001:db8::2]:80 and host-2.example for user-1@mail.example; \
         pod etcd-host-1.example"
    );
    assert_eq!(
        masker.mask("postgres://ana:pick@db.depot.com/x http://shelf:80/ 10.1.2.3. ip-10-0-1-7 reg.depot.io/app:1"),
        "postgres://ana:[masked]@host-2.example/x http://host-3.example:80/ 198.18.0.1. host-4.example host-5.example/app:1"
    );
}

#[test]
fn packages_files_and_api_groups_are_no_hosts() {
    let text = "k8s.io/client-go/rest.(*Request).Do shelf.go:88 main.py git.depot.com/shelf/bin.Fill(0x1) java.io \
        java.net.Socket apps.depot.io/v1beta1 /apis/bins.depot.io/v1/bins rbac.authorization.k8s.io getty@tty1.service \
        127.0.0.1 0.0.0.0 ::1 http://localhost:80/ v1.2.3.4 Chrome/120.0.0.0 1.3.6.1.4.1 14:05:07 0a:58:0a:80:00:02 \
        std::fs::read node-ab";
    assert_eq!(Masker::with_stand_ins(&["node-a"]).mask(text), text);
}

#[test]
fn the_report_counts_and_shows_no_secret() {
    let mut masker = Masker::new();
    masker.mask("password=pick token=t0k");
    masker.mask("password=other Authorization: Bearer abc123def");
    let report: Vec<_> = masker.report().into_iter().map(|t| (t.kind, t.count, t.previews.join(" "))).collect();
    assert_eq!(report, [(Kind::Authorization, 1, "Bearer".into()), (Kind::NamedSecret, 3, "password token".into())]);
}

#[test]
fn ranges_are_ordered_and_whole_for_any_text() {
    let begin = BEGIN.replace('§', "");
    let words = "password|Token|Cookie|Authorization|Bearer |=|:| |\"|\\|'|[|]|{|}|\n|\r|é|a1|://|@|a.com|1.2.3.4|,|value:|--|%22|\\x5C|\\n|\"\":|&quot;|aB3dE5f|=<\n\t";
    let pieces: Vec<&str> = words.split('|').chain([&begin, END, BODY]).collect();
    let mut random = fastrand::Rng::with_seed(5);
    let mut masker = Masker::with_stand_ins(&["a1"]);
    for _ in 0..5000 {
        let text: String = (0..random.usize(..14)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let mut end = 0;
        for masked in masker.find(text.as_bytes(), &Grammar::default()) {
            let part = text.get(masked.range.clone());
            assert!(masked.range.start >= end, "{text:?}");
            assert!(part.is_some_and(|part| !part.is_empty() && !part.contains(['\n', '\r'])), "{text:?}");
            end = masked.range.end;
        }
    }
}

#[test]
fn json_stays_json() {
    assert_eq!(Masker::new().mask(r#"{"password": 1234,"token":"56"}"#), r#"{"password": null,"token":"[masked]"}"#);
}

#[test]
fn invalid_bytes_spoil_nothing() {
    let found = Masker::new().find(b"\xff password=a\xfeb n=1", &Grammar::default());
    assert_eq!((found.len(), found[0].range.clone()), (1, 11..14));
}
