#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

#include "base/strings.h"
#include "fetch/downloader.h"
#include "site/made_up_web.h"
#include "support/browser.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

using ::testing::AllOf;

constexpr const char* render_flags = " --render auto --no-sandbox --delay 0 ";
constexpr const char* login_form =
    "<form><label>Email<input type=email name=user></label><label>Password<input type=password "
    "name=secret></label><button>Sign in</button></form>";

std::string shell_with(const std::string& script) {
  return "<!doctype html><div id=root></div><script>" + script + "</script>";
}

std::string drawing_of(const std::string& html) { return "root.innerHTML = `" + html + "`;"; }

std::string script_response(const std::string& script) {
  return response(200, script, "Content-Type: text/javascript\r\n");
}

Strings lines_in(const CommandResult& result) {
  const auto lines = split(result.out, "\n");
  return {lines.begin(), lines.end()};
}

auto is_drawn_login() {
  return AllOf(HasSubstr(R"("label":"login")"), HasSubstr(R"("rendered":true)"));
}

/// A port on loopback that only notes whether anything has come to it.
class Tripwire {
 public:
  explicit Tripwire(int type) : socket_(socket(AF_INET, type | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* any = reinterpret_cast<sockaddr*>(&address);
    EXPECT_EQ(bind(socket_, any, size) + getsockname(socket_, any, &size), 0);
    listen(socket_, 64);
    port = std::to_string(ntohs(address.sin_port));
  }
  Tripwire(const Tripwire&) = delete;
  Tripwire& operator=(const Tripwire&) = delete;
  ~Tripwire() { close(socket_); }

  [[nodiscard]] bool was_reached() const {
    pollfd wanted{.fd = socket_, .events = POLLIN};
    return poll(&wanted, 1, 0) > 0;
  }

  std::string port;

 private:
  int socket_;
};

TEST_F(InChromium, AVueApplicationIsDrawnOnceAndThenComesFromTheStore) {
  const std::string vue = contents_of("/usr/share/javascript/vue/vue.min.js");
  if (vue.empty()) GTEST_SKIP() << "libjs-vue is not installed";
  const LoopbackServer server(
      {{"/", response(200, shell_with("location.replace('/login')"))},
       {"/login", response(200,
                           "<link rel=stylesheet href=a.css><div id=app></div>"
                           "<script src=vue.js></script><script type=module src=app.js></script>")},
       {"/vue.js", redirect_to("/vue-2.js")},
       {"/vue-2.js", script_response(vue)},
       {"/app.js", script_response(R"(new Vue({
          el: '#app', data: {fields: []},
          template: `<form action=session method=post><label v-for="f in fields">{{ f.label }}
            <input :type=f.type :name=f.type v-model=f.value></label><button>Sign in</button></form>`,
          created() {
            setTimeout(async () => { this.fields = await (await fetch('fields')).json() }, 1000);
          }}))")},
       {"/fields", response(200, R"([{"label": "Email", "type": "email"},
                                    {"label": "Password", "type": "password"}])")},
       {"/plain", response(200, login_form + std::string("<script src=count.js></script>"))}});
  const std::string command =
      "webkind forms --store s.db " + server.url() + ' ' + server.url("/plain");
  EXPECT_THAT(scratch.run(command + " --delay 0").out, HasSubstr("script_shell"));
  const CommandResult first = scratch.run(command + render_flags);
  EXPECT_THAT(lines_in(first), ElementsAre(AllOf(is_drawn_login(), HasSubstr("current-password")),
                                           Not(HasSubstr("rendered"))))
      << first.err;
  EXPECT_EQ(scratch.run(command + render_flags + "--browser /nowhere").out, first.out);
  EXPECT_THAT(lines_in(scratch.run("webkind forms s.db")), testing::Contains(is_drawn_login()));
  EXPECT_THAT(server.pages(), testing::UnorderedElementsAre("/", "/plain", "/", "/login", "/vue.js",
                                                            "/vue-2.js", "/app.js", "/fields"));
}

TEST_F(InChromium, ADrawnPageHasShadowRootsFramesAndLiveStateButNoPasswordOrOtherFile) {
  const std::string secret = scratch.write("secret.js", "root.append('LEAK')").string();
  const std::string html = draw(shell_with(R"(
      let deep = root;
      for (let i = 0; i < 150; ++i) deep = deep.appendChild(document.createElement('div'));
      const closed = deep.attachShadow({mode: 'closed'});
      closed.innerHTML = `<form><input name=attributes><input type=password value=hunter2>
        <input type=checkbox><select><option selected>a<option>b</select><textarea></textarea>
        <p></p></form><iframe srcdoc="<b title='&quot;'>1 &amp;lt; 2</b>"></iframe>`;
      const [text, password, box, list, area] = closed.firstChild.elements;
      text.value = '"typed"'; password.value = 'hunter3'; box.checked = true;
      list.value = 'b'; area.value = '</textarea>';
      closed.querySelector('p').attachShadow({mode: 'open'}).append('inner \ud800');
      JSON.stringify = Array.prototype.map = null;)") +
                                "<script src=file://" + secret + "></script><script src=" + secret +
                                "></script><iframe src=file://" + secret + "></iframe>");
  for (const char* part :
       {R"(<div><template shadowrootmode="closed"><form>)",
        R"(<input name="attributes" value="&quot;typed&quot;"><input type="password">)",
        R"(<input type="checkbox" checked="">)",
        R"(<option>a</option><option selected="">b</option>)",
        "<textarea>&lt;/textarea&gt;</textarea>",
        "<p><template shadowrootmode=\"open\">inner \uFFFD</template></p>",
        "<body><b title=&quot;&amp;quot;&quot;>1 &amp;lt; 2</b></body></html>\"></iframe>"})
    EXPECT_THAT(html, HasSubstr(part));
  EXPECT_THAT(html, Not(testing::ContainsRegex("hunter|LEAK|<script")));
}

TEST_F(InChromium, APageSubmitsNothingAndReachesNothingPastTheFetcher) {
  const Tripwire tcp(SOCK_STREAM);
  const Tripwire udp(SOCK_DGRAM);
  const LoopbackServer framed(
      {{"/", response(200,
                      "<form action=/sent><input name=framed></form><script>"
                      "document.forms[0].submit()</script>")}},
      "127.0.0.2");
  const LoopbackServer server(
      {{"/", response(200, shell_with("const at = '127.0.0.1:" + tcp.port +
                                      "', udp = '127.0.0.1:" + udp.port + "', framed = '" +
                                      framed.url() + "';" + drawing_of(login_form) + R"js(
      const to = `http://${at}/`;
      const inWorker = URL.createObjectURL(new Blob([
        `new WebSocket('ws://${at}'); fetch('${to}', {method: 'POST'})`]));
      root.insertAdjacentHTML('beforeend', `<img src=${to}><video src=${to} autoplay></video>
        <link rel=preconnect href=${to}><link rel=prefetch href=${to}><object data=${to}></object>
        <style>@font-face {font-family: a; src: url(${to})} * {font-family: a}</style>
        <iframe src=${framed}></iframe><a href=/download download ping=${to}></a>`);
      for (const attempt of [
        () => fetch(to, {method: 'POST', body: 'a'}), () => navigator.sendBeacon(to),
        () => new WebSocket(`ws://${at}`), () => new WebTransport(`https://${udp}`),
        () => new Worker(inWorker), () => new SharedWorker(inWorker), () => open(to),
        () => navigator.serviceWorker.register('/worker.js'), () => alert('stuck'),
        () => document.forms[0].submit(), () => document.querySelector('button').click(),
        () => document.querySelector('a').click(),
        () => {
          const peer = new RTCPeerConnection({iceServers: [{urls: `stun:${udp}`},
            {urls: `turn:${at}?transport=tcp`, username: 'a', credential: 'b'}]});
          peer.createDataChannel('a');
          peer.setLocalDescription();
        }]) try { attempt() } catch {}
      setTimeout(() => {}, 1000);)js"))}});
  const CommandResult run =
      scratch.run("webkind forms --allow-private --timeout 5 " + server.url() + render_flags);
  EXPECT_THAT(lines_in(run), testing::Contains(is_drawn_login())) << run.err;
  EXPECT_FALSE(tcp.was_reached());
  EXPECT_FALSE(udp.was_reached());
  EXPECT_THAT(server.pages(), ElementsAre("/"));
  EXPECT_THAT(framed.pages(), ElementsAre("/"));
}

TEST_F(InChromium, APageThatHangsOrCrashesCostsOnlyItsOwnRecord) {
  scratch.write("hangs.html", shell_with("for (;;);"));
  scratch.write("crashes.html", shell_with("'a'.repeat(2 ** 28).split('')"));
  scratch.write("sound.html", shell_with(drawing_of("<form><input name=caf\xE9></form>")));
  const std::string command = "webkind forms --connections 1" + std::string(render_flags);
  EXPECT_THAT(scratch.run(command + "hangs.html --render-timeout 1").out,
              AllOf(HasSubstr(R"("reason":"timeout")"), HasSubstr("--render-timeout")));
  EXPECT_THAT(lines_in(scratch.run(command + "crashes.html sound.html --encoding latin1")),
              ElementsAre(HasSubstr("has crashed the browser"), HasSubstr(R"("name":"café")")));
}

TEST_F(InChromium, NoProcessAndNoProfileOutlivesAKilledRun) {
  const LoopbackServer server([this](const std::string& target) {
    if (target == "/running") scratch.write("running", "");
    return response(200, shell_with("const r = new XMLHttpRequest();"
                                    "r.open('GET', '/running', false); r.send(); for (;;);"));
  });
  const CommandResult run =
      scratch.run("mkdir tmp; TMPDIR=$PWD/tmp webkind page " + server.url() + render_flags + R"(&
      processes() { grep -las "$PWD/tmp/webkind-[b]rowser" /proc/[0-9]*/cmdline; }
      for i in {1..600}; do [[ -e running ]] && break; sleep 0.1; done
      (( $(processes | wc -l) > 2 )) && ls tmp | cut -c-15
      kill -KILL $!
      for i in {1..100}; do [[ $(processes; ls tmp) ]] || break; sleep 0.1; done
      processes; ls tmp)");
  EXPECT_EQ(run.out, "webkind-browser\n") << run.err;
}

TEST_F(InChromium, ACrawlAndASiteFollowWhatScriptsHaveDrawn) {
  const std::string shell = "<div id=root></div><script src=/app.js></script>";
  const LoopbackServer server(
      {{"/", response(200, shell)},
       {"/clinic", response(200, shell)},
       {"/app.js", script_response("if (location.pathname == '/') " +
                                   drawing_of(football_page() + "<a href=clinic>Clinic</a>") +
                                   "else " + drawing_of(clinic_page()))}});
  const auto is_drawn = [](const std::string& label) {
    return AllOf(HasSubstr(R"("label":")" + label), HasSubstr(R"("rendered":true)"));
  };
  const std::string crawl = "webkind crawl --model text-topics --store c.db " + server.url();
  EXPECT_THAT(lines_in(scratch.run(crawl + " --delay 0")), ElementsAre(HasSubstr("script_shell")));
  EXPECT_THAT(lines_in(scratch.run(crawl + render_flags + "--warc c.warc")),
              ElementsAre(is_drawn("Sports"), is_drawn("Health")));
  EXPECT_THAT(server.pages(), ElementsAre("/", "/", "/app.js", "/clinic"));
  EXPECT_THAT(contents_of(scratch / "c.warc"), AllOf(HasSubstr(shell), Not(HasSubstr("striker"))));

  scratch.write("saved.html", shell_with(drawing_of(clinic_page())));
  scratch.write("rows.csv", "url,file\nsaved.example,saved.html\nsaved.example,\n");
  const std::string site = "webkind site --model text-topics --connections 1 --store s.db " +
                           server.url() + render_flags;
  EXPECT_THAT(lines_in(scratch.run(site + "--input rows.csv --keep url")),
              ElementsAre(is_drawn("Sports"), is_drawn("Health"), is_drawn("Health")));
  EXPECT_THAT(lines_in(scratch.run(site + "--browser /nowhere")), ElementsAre(is_drawn("Sports")));
}

TEST_F(InChromium, EachRouteIsAPageOfItsOwnAndKeepsItsWarningsInTheStore) {
  const LoopbackServer server({{"/", response(200, shell_with(R"(
          if (location.hash == '#/login') {
            root.innerHTML = '<p style=height:4000px></p><div></div><p style=height:4000px></p>';
            const lazy = root.children[1];
            new IntersectionObserver(([seen]) => {
              if (seen.isIntersecting) lazy.innerHTML = '<iframe src=/in/form></iframe>';
            }).observe(lazy);
          } else fetch('/graphql', {method: 'POST'});)"))},
                               {"/old", redirect_to("/#/login")},
                               {"/in/form", response(200, login_form)}});
  const std::string command = "webkind forms --store s.db " + server.url() + " '" +
                              server.url("/#/login") + "'" + render_flags;
  const CommandResult first = scratch.run(command);
  EXPECT_THAT(lines_in(first),
              ElementsAre(HasSubstr(R"("warnings":["post_refused"])"),
                          AllOf(is_drawn_login(), Not(HasSubstr("warnings")),
                                HasSubstr(R"("target":")" + server.url("/in/form")))))
      << first.err;
  EXPECT_EQ(scratch.run(command + "--browser /nowhere").out, first.out);
  EXPECT_THAT(scratch.run("webkind forms s.db").out, HasSubstr("/#/login"));
  const auto request = Request::of_user(server.url("/old#a"));
  EXPECT_EQ(request ? Downloader({.delay = 0}).fetch(*request).get().fragment : "", "#/login");
}

TEST_F(InChromium, AFormThatAScriptSendsAndThatHasNoActionHasNoQueryUrl) {
  std::string forms;
  for (const char* attributes : {"", "", "", "", "action=/s", ""})
    forms += "<div><form " + std::string(attributes) +
             "><input type=search name=q><button>Search</button></form></div>";
  const std::string html = draw(shell_with(drawing_of(forms) + R"(
      const forms = document.forms, send = () => root.append('SENT');
      forms[0].addEventListener('submit', send);
      forms[1].parentNode.addEventListener('submit', send);
      forms[2].onsubmit = send;
      forms[3].lastChild.addEventListener('click', send);
      forms[4].addEventListener('submit', send);)"));
  EXPECT_THAT(html, Not(HasSubstr("SENT")));
  const auto pages = FormClassifier().classify({{.html = html, .url = "https://a.example/"}});
  Strings addresses;
  for (const Record& record : pages.at(0))
    addresses.push_back(record.form ? record.form->query_url : "no form");
  EXPECT_THAT(addresses, ElementsAre("", "", "", "", "https://a.example/s?q={query}",
                                     "https://a.example/?q={query}"));
}

TEST(Rendering, ACrawlWithoutItCountsTheShellsAndComesBackToThem) {
  Scratch scratch;
  const LoopbackServer server(
      {{"/", response(200, football_page() + "<a href=a>A</a><a href=b>B</a>")},
       {"/a", response(200, "<header><p>" + std::string(90, 'x') + "</header>" + shell_with(""))},
       {"/b", response(200, "<h1>Account</h1><iframe src=/></iframe>")}});
  const std::string crawl = "webkind crawl --find-forms --store c.db '" + server.url("/#/home'");
  EXPECT_THAT(scratch.run(crawl + " --delay 0").err,
              AllOf(HasSubstr("2 pages need a browser; run this again with --render auto"),
                    HasSubstr("follows no routes")));
  EXPECT_THAT(scratch.run(crawl + render_flags + "--browser /nowhere").err,
              HasSubstr("no such program"));
}

TEST(Rendering, IsNotNeededForTheAddressThatAnActionIsRelativeTo) {
  const LoopbackServer server(
      {{"/", redirect_to("/in/a")},
       {"/in/a", response(200, login_form)},
       {"/b", response(200, "<base href=/c/><form action=d><input></form>")}});
  EXPECT_THAT(
      lines_in(Scratch().run("webkind forms --delay 0 " + server.url() + ' ' + server.url("/in/a") +
                             ' ' + server.url("/b"))),
      ElementsAre(HasSubstr(R"("target":")" + server.url("/in/a")), Not(HasSubstr("target")),
                  HasSubstr(R"("target":")" + server.url("/c/"))));
}

TEST(Rendering, SaysWhatIsWrongWithTheBrowser) {
  Scratch scratch;
  scratch.write("shell.html", shell_with(""));
  scratch.write("unsafe", "#!/bin/sh\necho 'No usable sandbox!' >&2");
  const auto error_with = [&](const std::string& flags) {
    const CommandResult run = scratch.run(
        "chmod +x unsafe; PATH=${PATH%%:*} webkind page shell.html --render auto " + flags);
    EXPECT_EQ(run.exit_code, 1) << flags;
    return run.err;
  };
  EXPECT_THAT(error_with(""), HasSubstr("needs Chromium or Chrome"));
  EXPECT_THAT(error_with("--browser ./unsafe"), HasSubstr("--no-sandbox"));
  EXPECT_THAT(error_with("--browser ./none"), HasSubstr("./none: no such program"));
  EXPECT_EQ(scratch.run("webkind serve --render auto").exit_code, 2);
}

TEST(Rendering, GivesTheBrowserNoNetworkWhateverItsFlags) {
  Scratch scratch;
  const Tripwire tcp(SOCK_STREAM);
  scratch.write("shell.html", shell_with(""));
  scratch.write("dials", "#!/bin/bash\necho >/dev/tcp/127.0.0.1/" + tcp.port);
  EXPECT_THAT(scratch
                  .run("chmod +x dials; webkind page shell.html --browser ./dials" +
                       std::string(render_flags))
                  .err,
              AllOf(HasSubstr("does not start as a browser"), HasSubstr("Permission denied")));
  EXPECT_FALSE(tcp.was_reached());
  scratch.run("./dials");
  EXPECT_TRUE(tcp.was_reached());
}

}  // namespace
}  // namespace webkind
