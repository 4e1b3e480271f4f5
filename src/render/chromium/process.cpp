#include "render/chromium/process.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstddef>
#include <fstream>
#include <vector>

#include "base/files.h"
#include "base/limits.h"
#include "base/strings.h"

namespace webkind {
namespace {

constexpr const char* disabled_features =
    "--disable-features=IsolateOrigins,site-per-process,IsolateSandboxedIframes,"
    "OriginKeyedProcessesByDefault,BackForwardCache,SpareRendererForSitePerProcess,"
    "MediaRouter,OptimizationHints,Translate,"
    // Each window would start processes for an address bar that nobody sees.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,"
    "WebUIReloadButton,PreloadTopChromeWebUI";

/// The memory that one of the browser's processes may write to.
constexpr rlim_t process_bytes = 2048 * limits::mebibyte;

/// Reads the browser's process group, and waits until we write again or are gone. No handler in
/// our own process would run after SIGKILL.
constexpr const char* guard_script = R"(
read group && [ "$group" ] && { read end; kill -s KILL -- "-$group"; }
rm -rf "$1" || { sleep 1; rm -rf "$1"; })";

std::vector<std::string> flags_for(const std::filesystem::path& folder, bool has_sandbox) {
  std::vector<std::string> flags{
      "--headless", "--remote-debugging-pipe", "--user-data-dir=" + (folder / "profile").string(),
      "--no-startup-window", "--no-first-run", "--password-store=basic",
      // A name server may be reached over a Unix socket, which the filter of sockets allows.
      "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server",
      "--disable-background-networking", "--disable-component-update", "--disable-sync",
      "--disable-extensions", "--disable-component-extensions-with-background-pages",
      "--disable-default-apps", "--disable-breakpad", "--disable-gpu",
      "--disable-software-rasterizer", "--mute-audio", "--deny-permission-prompts",
      // A tab holds no secret of any site, so its frames may share a process. Then one session
      // sees all their requests and documents, and a page cannot multiply processes.
      "--disable-site-isolation-trials", disabled_features, "--disable-background-timer-throttling",
      "--disable-renderer-backgrounding",
      "--blink-settings=imagesEnabled=false,lazyLoadEnabled=false", "--window-size=1280,1024"};
  if (!has_sandbox) flags.emplace_back("--no-sandbox");
  return flags;
}

#ifdef __aarch64__
constexpr unsigned own_architecture = AUDIT_ARCH_AARCH64;
#else
constexpr unsigned own_architecture = AUDIT_ARCH_X86_64;
#endif
/// Every architecture has these numbers, which older headers lack.
constexpr unsigned io_uring_setup_call = 425;
constexpr unsigned close_range_call = 436;
constexpr unsigned first_x32_call = 0x40000000;

/// Has the kernel refuse this process and its descendants every socket that could leave the
/// machine or reach a port on it. So what no DevTools session intercepts, such as WebSockets,
/// WebRTC and the browser's own traffic, reaches nothing.
bool forbid_network() {
  constexpr auto load = BPF_LD | BPF_W | BPF_ABS;
  constexpr auto if_equal = BPF_JMP | BPF_JEQ | BPF_K;
  // A jump has the number of steps to skip where it holds, and then where it does not.
  std::array<sock_filter, 11> steps{{{load, 0, 0, offsetof(seccomp_data, arch)},
                                     {if_equal, 0, 7, own_architecture},
                                     {load, 0, 0, offsetof(seccomp_data, nr)},
                                     {BPF_JMP | BPF_JGE | BPF_K, 5, 0, first_x32_call},
                                     {if_equal, 4, 0, io_uring_setup_call},
                                     {if_equal, 0, 4, SYS_socket},
                                     {load, 0, 0, offsetof(seccomp_data, args)},
                                     {if_equal, 2, 0, AF_UNIX},
                                     {if_equal, 1, 0, AF_NETLINK},
                                     {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | EACCES},
                                     {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW}}};
  const sock_fprog filter{steps.size(), steps.data()};
  return ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

bool confine() {
  const rlimit memory{process_bytes, process_bytes};
  const rlimit no_core{0, 0};
  // This fails only where the user's own limit is lower.
  ::setrlimit(RLIMIT_DATA, &memory);
  ::setrlimit(RLIMIT_CORE, &no_core);
  return ::prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && forbid_network();
}

class Descriptor {
 public:
  Descriptor(int number, const std::filesystem::path& name) : number_(number) {
    if (number < 0) fail_with_errno(name, errno);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { ::close(number_); }

  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

/// Leaves one end of a new connection in `ours`, and gives the other. Unlike a pipe, a socket can
/// be written to without the risk of SIGPIPE.
int connect_child(int& ours) {
  std::array<int, 2> ends{-1, -1};
  ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  ours = ends[0];
  return ends[1];
}

struct Child {
  std::vector<std::string> arguments;
  std::vector<std::string> environment;
  std::filesystem::path folder;
  /// What becomes its descriptors 0, 1 and so on.
  std::vector<int> descriptors;
  bool is_confined = false;
};

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& each : strings) pointers.push_back(each.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// Starts the child in a session of its own, so that a signal to our group leaves it to its guard.
pid_t spawn(Child child) {
  const std::vector<char*> arguments = pointers_to(child.arguments);
  const std::vector<char*> environment = pointers_to(child.environment);
  const pid_t id = ::fork();
  if (id < 0) fail_with_errno(child.arguments.front(), errno);
  if (id > 0) return id;

  // Other threads may have held locks, so only system calls are safe from here on.
  sigset_t none;
  sigemptyset(&none);
  ::pthread_sigmask(SIG_SETMASK, &none, nullptr);
  ::setsid();
  const auto count = static_cast<int>(child.descriptors.size());
  for (int& each : child.descriptors) each = ::fcntl(each, F_DUPFD_CLOEXEC, count);
  for (int number = 0; const int each : child.descriptors) ::dup2(each, number++);
  ::syscall(close_range_call, count, ~0U, 0);
  std::string_view failure = "it cannot be kept from the network, for want of seccomp\n";
  if (!child.is_confined || confine()) {
    failure = "it cannot be run\n";
    if (::chdir(child.folder.c_str()) == 0)
      ::execve(arguments.front(), arguments.data(), environment.data());
  }
  write_all(STDERR_FILENO, failure);
  ::_exit(127);
}

void wait_for(pid_t child) {
  while (child > 0 && ::waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void tell(int socket, const std::string& line) {
  ::send(socket, line.data(), line.size(), MSG_NOSIGNAL);
}

std::string search_path() {
  return "PATH=" + path_in_environment("PATH").string() + ":/usr/bin:/bin";
}

}  // namespace

ChromiumProcess::ChromiumProcess(const std::filesystem::path& program, bool has_sandbox) {
  std::string folder = absolute(std::filesystem::temp_directory_path()) / "webkind-browser-XXXXXX";
  if (::mkdtemp(folder.data()) == nullptr) fail_with_errno(folder, errno);
  folder_ = folder;
  try {
    start_guard();
    start_chromium(program, has_sandbox);
  } catch (...) {
    end();
    throw;
  }
}

void ChromiumProcess::start_guard() {
  const Descriptor input(connect_child(to_guard_), folder_);
  const Descriptor null(::open("/dev/null", O_RDWR | O_CLOEXEC), "/dev/null");
  guard_ = spawn({.arguments = {"/bin/sh", "-c", guard_script, "guard", folder_},
                  .environment = {search_path()},
                  .folder = "/",
                  .descriptors = {input.number(), null.number(), null.number()}});
}

void ChromiumProcess::start_chromium(const std::filesystem::path& program, bool has_sandbox) {
  const Descriptor pipe(connect_child(pipe_), folder_);
  const Descriptor null(::open("/dev/null", O_RDWR | O_CLOEXEC), "/dev/null");
  const Descriptor log(::open((folder_ / "log").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600),
                       folder_);
  std::vector<std::string> arguments = flags_for(folder_, has_sandbox);
  arguments.insert(arguments.begin(), program);
  // Chromium makes a socket in TMPDIR, whose path must be short wherever the folder is.
  chromium_ = spawn(
      {.arguments = std::move(arguments),
       .environment = {search_path(), "HOME=" + folder_.string(), "TMPDIR=/proc/self/cwd",
                       "DBUS_SESSION_BUS_ADDRESS=disabled:", "DBUS_SYSTEM_BUS_ADDRESS=disabled:"},
       .folder = folder_,
       .descriptors = {null.number(), null.number(), log.number(), pipe.number(), pipe.number()},
       .is_confined = true});
  tell(to_guard_, std::to_string(chromium_) + '\n');
}

std::string ChromiumProcess::last_words() const {
  std::ifstream log(folder_ / "log");
  std::string last;
  for (std::string line; std::getline(log, line);) {
    if (contains(line, "FATAL") || contains(line, "usable sandbox")) return line;
    if (!trim(line).empty()) last = line;
  }
  return last;
}

// The browser is waited for last, so that no other process can have its number when it is killed.
void ChromiumProcess::end() {
  if (chromium_ > 0) {
    ::kill(chromium_, SIGKILL);
    ::kill(-chromium_, SIGKILL);
  }
  tell(to_guard_, "\n");
  ::close(to_guard_);
  ::close(pipe_);
  wait_for(guard_);
  wait_for(chromium_);
  std::error_code ignored;
  remove_all(folder_, ignored);
}

}  // namespace webkind
