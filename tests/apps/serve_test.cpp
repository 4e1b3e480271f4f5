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

TEST(Serve, FollowsKnownFilesInAnEncodingThatIsNotThatOfRequests) {
  Scratch scratch;
  scratch.write("k.csv", "url,label,note\nqzx.example,Gambling,caf\xE9\n");
  EXPECT_THAT(beside_server(scratch, "--known k.csv --encoding windows-1252", R"(
      label() { call '/v1/url?url=qzx.example' | grep -o '"site-categories":{"label":"[A-Za-z]*'; }
      label; printf 'url,label\nqzx.example,Dating\n' > k.csv; label
      : > k.csv; kill -HUP $server; until grep -q 'the models' log; do sleep 0.02; done; label
      call /v1/forms -d '{"items":["<form><input name=café>"]}')"),
              testing::ContainsRegex("Gambling\n.*Dating\n.*Dating\n.*\"café\""));
}

TEST(Serve, ReadsASiteOnlyWhereItMayFetch) {
  const LoopbackServer site({{"/", response(200, "<title>Fresh bread and cakes</title>")}});
  const std::string script = R"(call /v1/site -d '{"labels":["Bakery","Plumbing"],"items":[")" +
                             site.url("/a") +
                             R"(",{"url":"a.example","html":"<p>leaking pipes"}]}')";
  Scratch scratch;
  EXPECT_THAT(
      beside_server(scratch, "", script + R"(; call /v1/site -d '{"items":["youtube.com"]}')"),
      testing::ContainsRegex(R"(not_fetched.*"label":"Plumbing".*"label":"Video")"));
  EXPECT_THAT(beside_server(scratch, "--allow-fetch", script), HasSubstr("private_address"));
  EXPECT_TRUE(site.hits().empty());
  EXPECT_THAT(beside_server(scratch, "--allow-fetch --allow-private --delay 0", script),
              HasSubstr(R"("label":"Bakery")"));
}

TEST(Serve, DecidesByThePolicyThatARequestNames) {
  Scratch scratch;
  EXPECT_EQ(beside_server(scratch, "--policy pupils=Video --policy staff=Gambling", R"(
      ask() { call "$@" | grep -oE '"match":[a-z]+|"policy":"[a-z]+"| [0-9]+$' | paste -s; }
      ask '/v1/url?url=youtube.com'; ask '/v1/url?url=youtube.com&policy=staff'
      ask /v1/url -d '{"items":["bet365.com"],"policy":"staff"}'
      ask /v1/url -d '{"items":["bet365.com"],"policy":"guests"}'
      ask /v1/text -d '{"items":["poker"],"policy":"staff"}'
      ask /v1/url -d '{"items":["bet365.com"],"labels":["Food"]}')"),
            "\"match\":true\t\"policy\":\"pupils\"\t 200\n"
            "\"match\":false\t\"policy\":\"staff\"\t 200\n"
            "\"match\":true\t\"policy\":\"staff\"\t 200\n 400\n 400\n 200\nexit 0\n");
}

TEST(Serve, TakesLabelsWithARequestButNoFileOfItsOwn) {
  Scratch scratch;
  scratch.write("own.txt", "Bakery\nPlumbing\n");
  const std::string out = beside_server(scratch, "--labels own.txt", R"(
      call /v1/url -d '{"items":["freshbread.example"]}'
      call /v1/text -d '{"items":["a tennis match"],"labels":["Sport",{"label":"Food"}],"other":false}'
      call /v1/text -d '{"items":["mortgage"],"labels":{"list":"Food: cafés, inns\nBanks: loans"}}'
      call /v1/text -d '{"items":["a"],"labels":"own.txt"}')");
  EXPECT_THAT(
      out,
      testing::ContainsRegex(
          R"("own":."label":"Bakery".*"labels":."label":"Sport".*"Food":[0-9.]*\}.*"label":"Banks".*list of categories.* 400)"));
}

TEST(Serve, GivesFormsTheSubjectsOfARequestOrItsOwn) {
  Scratch scratch;
  scratch.write("own.txt", "Wine\nPatents\n");
  EXPECT_EQ(beside_server(scratch, "--labels own.txt", R"(
      form='"items":["<form>Grape <input>Vintage <input><button>Search</button></form>"]'
      ask() { call /v1/forms -d "$1" | grep -oE '"[a-z-]+":."label":"[A-Za-z]+' | tr -d '"{' | paste -s; }
      ask "{$form}"; ask "{$form,\"labels\":[\"Drinks\",\"Cars\"]}")"),
            "own:label:Wine\tform-type:label:search\tform-domain:label:Other\n"
            "form-type:label:search\tlabels:label:Drinks\nexit 0\n");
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

TEST(Serve, RefusesAPageWhoseNameWasPointedAtItButNoReverseProxy) {
  Scratch scratch;
  EXPECT_EQ(beside_server(scratch, "", R"(port=${at##*:}
call /metrics -H "Host: evil.example:$port" -H 'X-Forwarded-For: 192.0.2.1' -o /dev/null
for host in evil.example:$port localhost.evil.example:$port LocalHost:$port "[::1]:$port" proxy.example proxy.example:1; do
  call '/v1/url?url=a.example' -H "Host: $host" -o /dev/null
done
call /v1/url -d '{"items":[]}' -H "Host: alias.example:$port" -o /dev/null)"),
            " 403\n 403\n 403\n 200\n 200\n 200\n 200\n 200\nexit 0\n");
  EXPECT_EQ(beside_server(scratch, "--token t", R"(
call /metrics -H "Host: alias.example:${at##*:}" -H 'Authorization: Bearer t' -o /dev/null)"),
            " 200\nexit 0\n");
}

TEST(Serve, TakesOnlyTheTokenOfATokenFile) {
  Scratch scratch;
  for (const char* file : {"# staff\n\ns3cret\n", "\xEF\xBB\xBF# staff\r\n\r\n  s3cret # 2026\r\n",
                           "\xEF\xBB\xBFs3cret", " #staff\rs3cret\r"}) {
    scratch.write("token", file);
    EXPECT_EQ(beside_server(scratch, "--token-file token", R"(
for token in '#' staff '' s3cret; do call /metrics -H "Authorization: Bearer $token" -o /dev/null; done)"),
              " 401\n 401\n 401\n 200\nexit 0\n")
        << file;
  }
}

TEST(Serve, DoesNotStartWithAnEmptyOrDoubtfulToken) {
  Scratch scratch;
  scratch.write("empty", "");
  scratch.write("comments", "\xEF\xBB\xBF# s3cret\r\n\r\n");
  scratch.write("prose", "// staff\ns3cret\n");
  scratch.write("wide", std::string("\xFF\xFE#\0\n\0s\0", 8));
  for (const std::string way :
       {"WEBKIND_TOKEN= serve", "WEBKIND_TOKEN=' ' serve", "serve --token ''", "serve --token ' '",
        "serve --token-file empty", "serve --token-file comments", "serve --token-file prose",
        "serve --token-file wide", "serve --token-file ''", "serve --token-file missing"}) {
    const auto result =
        scratch.run("serve() { timeout 20 webkind serve --port 0 \"$@\"; }; " + way);
    EXPECT_EQ(result.exit_code, 2) << way << result.err;
    EXPECT_THAT(result.err, testing::ContainsRegex("token|UTF-8|cannot be read")) << way;
  }
}

TEST(Serve, AnswersPipelinedRequestsInOrderUntilOneCloses) {
  Scratch scratch;
  const std::string post = "POST /v1/url HTTP/1.1\r\n";
  scratch.write(
      "requests",
      post + "Content-Length: 12\r\n\r\n{\"items\":[]}\r\n" + "GET /nowhere HTTP/1.1\r\n\r\n" +
          post + "\r\n" + post +
          "Transfer-Encoding: chunked\r\n\r\nc\r\n{\"items\":[]}\r\n0\r\n\r\n" + post +
          "Origin: http://evil.example\r\nContent-Length: 2\r\n\r\n{}" +
          "GET /health HTTP/1.1\r\nConnection: close\r\n\r\nGET /health HTTP/1.1\r\n\r\n");
  EXPECT_EQ(beside_server(scratch, "", R"(
exec {fd}<> /dev/tcp/127.0.0.1/${at##*:}; cat requests >&$fd
grep -oE 'HTTP/1.1 [0-9]+|close' <&$fd | cut -d' ' -f2 | xargs)"),
            "200 404 400 200 403 200 close\nexit 0\n");
}

TEST(Serve, IgnoresRange) {
  Scratch scratch;
  EXPECT_EQ(beside_server(scratch, "", R"(
for range in bytes=0-3 bytes=900- bytes=0-1,3-4 items=0-1; do
  call /v1/url -d '{"items":[]}' -H "rAnge: $range"
done | uniq)"),
            "{\"records\":[]} 200\nexit 0\n");
}

TEST(Serve, LetsOnlyAllowedOriginsReadItsAnswers) {
  Scratch scratch;
  EXPECT_EQ(beside_server(scratch, "--token t --allow-origin https://Tool.example:443/", R"sh(
show() { call /v1/url -i "$@" | tr -d '\r' | grep -oE '^HTTP/1.1 [0-9]+|Allow-Origin.*|Authorization,' | sort | xargs; }
for origin in https://tool.example https://evil.example; do
  show -H "Origin: $origin" -X OPTIONS -H 'Access-Control-Request-Method: POST'
  show -H "Origin: $origin" -d '{"items":[]}'
  show -H "Origin: $origin" -d '{"items":[]}' -H 'Authorization: Bearer t'
done)sh"),
            "Allow-Origin: https://tool.example Authorization, HTTP/1.1 204\n"
            "Allow-Origin: https://tool.example HTTP/1.1 401\n"
            "Allow-Origin: https://tool.example HTTP/1.1 200\n"
            "HTTP/1.1 403\nHTTP/1.1 401\nHTTP/1.1 200\nexit 0\n");
}

TEST(Serve, RefusesASmallRequestWhoseReplyWouldBeVast) {
  const auto times = [](int count, const std::string& piece) {
    std::string all;
    while (count-- > 0) all += piece;
    return all;
  };
  std::string labels = R"("labels":["food")";
  for (int i = 0; i < 900; ++i)
    labels += ",\"goal " + std::to_string(i) + std::string(480, '!') + '"';
  labels += "]}";
  Scratch scratch;
  scratch.write("id", R"({"items":["goal"],"labels":["food",{"label":"goal","id":")" +
                          std::string(3000, 'x') + "\"}]}");
  scratch.write("many", R"({"items":[)" + times(999, R"("goal",)") + R"("goal"],)" + labels);
  scratch.write("few", R"({"items":["goal","goal"],)" + labels);
  scratch.write("parts", R"({"items":[")" +
                             times(900, "<p>The striker scored a goal in the final.") + "\"]," +
                             labels);
  scratch.write("forms", R"({"items":[{"url":"http://a.example/)" + std::string(60000, 'a') +
                             R"(","html":")" + times(9000, "<form><input name=q></form>") +
                             "\"}]}");
  EXPECT_EQ(beside_server(scratch, "", R"(
code() { call "$1" -d "@$2" -o reply; }
code /v1/text id; code /v1/text many; code '/v1/page?explain=true' parts; code /v1/forms forms
code /v1/text few; grep -o 'goal 899!*":' reply | wc -l; tail -c 2 reply)"),
            " 400\n 413\n 413\n 413\n 200\n2\n]}exit 0\n");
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

TEST_F(InChromium, TheServersPageLeadsWithTheCategoryAndTakesAList) {
  EXPECT_THAT(
      beside_server(scratch, "", dump_command("$at/#www.bet365.com")),
      testing::ContainsRegex("<h2>www.bet365.com</h2><p class=\"category\">Gambling[^<]*</p>"
                             "<p>Known, as bet365.com in [^<]*</p><h3>site-categories"));
  EXPECT_THAT(
      beside_server(
          scratch, "--max-batch 2",
          dump_command("$at/#url%0Acnn.com%0D%0A%0Aonlinecasino.example,%20nasa.gov%0Ahttp://")),
      testing::ContainsRegex(
          "<h2>4 sites, 2 of them known</h2>.*<td>cnn.com</td><td>News[^<]*</td>"
          "<td>Known</td>.*<td>onlinecasino.example</td><td>Gambling[^<]*</td>"
          "<td>Guessed from the name.*<td>nasa.gov</td>.*<td>http://</td><td></td>"));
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
