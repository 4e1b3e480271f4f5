#include "support/browser.h"
#include "support/server.h"

namespace webkind {
namespace {

/// Runs `script` beside a server whose address is $at, stops that with SIGTERM, and adds its exit
/// code.
std::string beside_server(Scratch& scratch, const std::string& flags, const std::string& script) {
  return scratch
      .run(": > log; webkind serve --port 0 " + flags +
           " 2>> log & server=$!\n"
           "until at=$(grep -o 'http://[0-9.:]*' log) || ! kill -0 $server; do sleep 0.02; done\n"
           "call() { curl -s -w ' %{http_code}\\n' \"$at$@\"; }\n" +
           script + "\nkill $server; wait $server; echo exit $?")
      .out;
}

TEST(Serve, GivesTheCommandsRecordsAndStopsCleanly) {
  Scratch scratch;
  std::string expected = scratch.run("webkind url espn.com http://").out;
  expected.pop_back();
  std::ranges::replace(expected, '\n', ',');
  const std::string out = beside_server(scratch, "", R"(
      call /v1/url -d '{"items":["espn.com","http://"]}'
      call /v1/text -d '{"items":["diabetes"]}'
      call /v1/page -d '{"items":[{"html":"<p>football","url":"a.example"}]}'
      call /v1/forms -d '{"items":["<p>","<form><input type=password><input type=submit value=Login>"]}'
      call /health; call /openapi.json | tail -2; call '/v1/url?url=a.example' > /dev/null; call /metrics)");
  EXPECT_THAT(out, testing::StartsWith(R"({"records":[)" + expected + "]} 200\n"));
  EXPECT_THAT(
      out,
      testing::ContainsRegex(
          R"("label":"Health".*"label":"Sports".*no_forms.*"label":"login".*"row":2.*"status":"ok")"));
  EXPECT_THAT(out, HasSubstr("webkind_requests_total{route=\"/v1/url\",status=\"200\"} 2\n"));
  EXPECT_THAT(out, HasSubstr("webkind_records_total{route=\"/v1/url\"} 3\n"));
  EXPECT_THAT(out, testing::EndsWith("exit 0\n"));
  EXPECT_THAT(contents_of(scratch / "log"), HasSubstr("http://127.0.0.1:"));
}

TEST(Serve, TakesLabelsWithARequestButNoFileOfItsOwn) {
  Scratch scratch;
  scratch.write("own.txt", "Bakery\nPlumbing\n");
  const std::string out = beside_server(scratch, "--labels own.txt", R"(
      call /v1/url -d '{"items":["freshbread.example"]}'
      call /v1/text -d '{"items":["a tennis match"],"labels":["Sport",{"label":"Food"}],"other":false}'
      call /v1/text -d '{"items":["a"],"labels":"own.txt"}')");
  EXPECT_THAT(
      out,
      testing::ContainsRegex(
          R"("own":."label":"Bakery".*"labels":."label":"Sport".*"Food":[0-9.]*\}.*list of categories.* 400)"));
}

TEST(Serve, RefusesWhatIsTooLargeMalformedOrWithoutTheToken) {
  Scratch scratch;
  scratch.write("token", "s3cret\r\n");
  scratch.write("big", R"({"items":[")" + std::string(2000, 'a') + "\"]}");
  EXPECT_EQ(beside_server(scratch, "--token-file token --max-batch 2 --max-body 1000", R"(
      code() { call "$@" -o /dev/null; }; with() { code "$@" -H 'Authorization: Bearer s3cret'; }
      code /health; code '/v1/url?url=a'; code /v1/url -d '{"items":[]}' -H 'Authorization: Bearer s3cre'; with '/v1/url?url=a'
      with /v1/url -d '{"items":["a","b","c"]}'; with /v1/text -d @big; with /v1/text -d @big -H 'Transfer-Encoding: chunked'
      with /v1/url -d '{"items":[1]}'; with /v1/url -d '[['; with /nowhere)"),
            " 200\n 401\n 401\n 200\n 413\n 413\n 413\n 400\n 400\n 404\nexit 0\n");
}

TEST(Serve, FetchesOnlyWhenAllowedAndNeverTrustsAClientsHost) {
  Scratch scratch;
  const LoopbackServer site({{"/", response(200, "<title>Football club</title>")}});
  const std::string script = R"(call /v1/page -d '{"items":[{"url":")" + site.url() + "\"}]}'";
  EXPECT_THAT(beside_server(scratch, "", script), HasSubstr("--allow-fetch\"} 403"));
  EXPECT_THAT(beside_server(scratch, "--allow-fetch", script), HasSubstr("private_address"));
  EXPECT_TRUE(site.hits().empty());
  EXPECT_THAT(beside_server(scratch, "--allow-fetch --allow-private --delay 0", script),
              HasSubstr(R"("label":"Sports")"));
}

TEST(Serve, KeepsOtherOriginsOutAndTakesWhatClientsReallySend) {
  Scratch scratch;
  EXPECT_EQ(beside_server(scratch, "--allow-origin https://tool.example", R"(
for origin in http://evil.example http://127.0.0.1.evil.example null http://localhost:3000 'http://[::1]' https://tool.example; do
  call /v1/url -d '{"items":[]}' -H "Origin: $origin" -H 'Host: evil.example' -o /dev/null
done
echo '{"items":["football \ud83d"]}' | gzip | call /v1/text --data-binary @- -H 'Content-Encoding: gzip' | grep -c 'Sports.* 200')"),
            " 403\n 403\n 403\n 200\n 200\n 200\n1\nexit 0\n");
  EXPECT_EQ(beside_server(scratch, "--token t",
                          "call /metrics -H 'Authorization: bEARER t' -o /dev/null"),
            " 200\nexit 0\n");
}

TEST(Serve, AnswersEveryConnectionUpToItsLimitAndNoSlowClientDelaysItsEnd) {
  Scratch scratch;
  EXPECT_EQ(beside_server(scratch, "--max-connections 200 --grace 0.1", R"(
for i in {1..201}; do exec {fd}<> /dev/tcp/127.0.0.1/${at##*:}; all+=($fd); done
for fd in ${all[@]}; do printf 'GET /health HTTP/1.1\r\n\r\n' >&$fd; done
for fd in ${all[@]}; do read -r -t 10 _ status _ <&$fd; echo $status; done | uniq -c | tr -s ' '
printf 'GET /hea' >&${all[0]})"),
            " 200 200\n 1 503\nexit 0\n");
}

TEST(Serve, BoundsTheBytesInFlight) {
  Scratch scratch;
  EXPECT_THAT(beside_server(scratch, "--max-body 100000 --max-in-flight 0 --grace 0", R"(
printf '{"items":[]}%90000s' > body
for i in 1 2; do
  exec {fd}<> /dev/tcp/127.0.0.1/${at##*:}; (printf 'POST /v1/text HTTP/1.1\r\nContent-Length: 99999\r\n\r\n'; cat body) >&$fd
done
sleep 0.5; call /v1/text -d @body -i; exec {fd}>&-; call /v1/text -d @body --retry 5)"),
              testing::ContainsRegex("503.*Retry-After: 1.*\"records\":..} 200\nexit 0"));
}

TEST(Serve, LoadsItsModelsAgainOnSighup) {
  Scratch scratch;
  scratch.write("known.csv", "url,label\n");
  EXPECT_THAT(beside_server(scratch, "--known known.csv", R"(
reload() { kill -HUP $server; until grep -q "$1" log; do sleep 0.02; done; call '/v1/url?url=a.example'; }
echo a.example,News >> known.csv; reload reloaded; rm known.csv; reload kept)"),
              testing::ContainsRegex("known.csv.* 200\n.*known.csv.* 200\nexit 0"));
}

TEST_F(InChromium, TheServersPageShowsScoresWordsParagraphsAndForms) {
  const std::string dom =
      beside_server(scratch, "",
                    dump_command("\"$at/#<p>Football league %26lt;img src=x%26gt;<form><input "
                                 "type=password name=pw><button>Log in</button></form>\""));
  EXPECT_THAT(dom,
              testing::ContainsRegex("<h3>text-topics: Sports.*<progress.*Deciding words: [a-z, "
                                     "]*football.*<td>Football league &lt;img src=x&gt;</td>.*"
                                     "<h3>form-type: login.*<td>pw</td>"));
}

}  // namespace
}  // namespace webkind
