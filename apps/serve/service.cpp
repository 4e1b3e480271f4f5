#include "service.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>

#include "serve/access.h"
#include "serve/label_models.h"
#include "serve/reply.h"

namespace webkind::command {
namespace {

std::vector<Model> of_kinds(std::vector<Model> models, std::initializer_list<Kind> kinds) {
  std::erase_if(models, [&](const Model& model) {
    return std::ranges::find(kinds, model.info().kind) == kinds.end();
  });
  return models;
}

/// Adds the default models of each kind that has none. All classifiers share them.
std::vector<Model> with_defaults(std::vector<Model> models) {
  const auto add_unless_named = [&](std::initializer_list<Kind> kinds) {
    // Subjects of forms stand beside the defaults, of which they need form-type.
    const auto replaces_defaults = [](const Model& model) {
      return model.info().kind != Kind::form || model.info().architecture != "labels";
    };
    if (std::ranges::any_of(of_kinds(models, kinds), replaces_defaults)) return;
    for (const auto& name : Model::defaults(*kinds.begin())) {
      Model model = Model::load(name);
      // A model of fields that is named replaces field-role.
      if (model.info().kind != Kind::field || of_kinds(models, {Kind::field}).empty())
        models.push_back(std::move(model));
    }
  };
  add_unless_named({Kind::url});
  add_unless_named({Kind::text, Kind::page});
  add_unless_named({Kind::form});
  return models;
}

/// Where no model for texts or pages is named, pages get their own further defaults.
std::vector<Model> page_defaults(const std::vector<Model>& named) {
  std::vector<Model> models;
  if (!of_kinds(named, {Kind::text, Kind::page}).empty()) return models;
  for (const std::string& name : Model::defaults(Kind::page)) {
    const auto is_default_of = [&](Kind kind) {
      return std::ranges::count(Model::defaults(kind), name) > 0;
    };
    if (!is_default_of(Kind::text) && !is_default_of(Kind::url))
      models.push_back(Model::load(name));
  }
  return models;
}

/// Gives the models for pages, with only those URL models that can help a text model.
std::vector<Model> for_pages(const std::vector<Model>& models, const std::vector<Model>& further) {
  std::vector<Model> chosen = of_kinds(models, {Kind::text, Kind::page, Kind::image});
  const Model of_texts = of_kinds(models, {Kind::text, Kind::page}).front();
  for (const Model& model : models) {
    if (model.helps(of_texts) && model.info().architecture != "labels") chosen.push_back(model);
  }
  chosen.insert(chosen.end(), further.begin(), further.end());
  return chosen;
}

/// Gives the server's own categories where it has any, and else site-categories.
std::vector<Model> for_sites(const std::vector<Model>& models) {
  std::vector<Model> chosen = of_kinds(models, {Kind::text, Kind::page});
  std::erase_if(chosen, [](const Model& model) { return model.info().architecture != "labels"; });
  if (!chosen.empty()) return chosen;
  std::ranges::copy_if(models, std::back_inserter(chosen),
                       [](const Model& model) { return model.info().name == "site-categories"; });
  return chosen;
}

/// Requests run side by side, so each takes one thread.
ClassifierOptions for_requests(ClassifierOptions options, bool explains) {
  options.threads = 1;
  options.explain = options.components = explains;
  return options;
}

/// The server's `encoding` is that of its known sites. The pages in a request are decoded already.
ClassifierOptions for_kind(Kind kind, ClassifierOptions options) {
  if (kind != Kind::url) options.encoding.clear();
  return options;
}

HtmlPage item_of(simdjson::dom::element item, bool is_page) {
  if (item.is_string()) return {.html = std::string(item.get_string().value()), .charset = "utf-8"};
  if (!is_page || !item.is_object())
    throw Refusal(
        400, is_page ? "each item must be a string or an object" : "each item must be a string");
  HtmlPage page{.charset = "utf-8"};
  const simdjson::dom::object fields = item;
  for (const auto [key, value] : fields) {
    if ((key != "html" && key != "url") || !value.is_string())
      throw Refusal(400, "a page has the strings html and url, and no more");
    (key == "html" ? page.html : page.url) = value.get_string().value();
  }
  return page;
}

void require_policy(Kind kind, const Question& question, const UrlClassifier& classifier) {
  if (kind != Kind::url || question.model)
    throw Refusal(400, "a policy is for URLs, and takes no labels");
  if (std::ranges::count(classifier.policy_names(), question.policy) == 0)
    throw Refusal(400, "the server has no policy of that name");
}

bool needs_fetching(const HtmlPage& page) { return page.html.empty() && !page.url.empty(); }

/// Moves the items to `work` in batches of `size`.
template <class Element, class Work>
void in_slices(std::vector<Element> items, std::size_t size, Work work) {
  for (auto start = items.begin(); start != items.end();) {
    const auto end = start + std::min(items.end() - start, static_cast<std::ptrdiff_t>(size));
    work(std::vector<Element>(std::make_move_iterator(start), std::make_move_iterator(end)));
    start = end;
  }
}

/// Each form of a page gets a record that repeats the page's address.
std::size_t least_bytes_for_forms(const HtmlPage& page) {
  constexpr std::size_t least_record_bytes = 300;
  constexpr std::size_t most_forms = 10000;
  const std::string_view html = page.html;
  std::size_t forms = 0;
  for (auto at = html.find('<'); at != std::string_view::npos; at = html.find('<', at + 1))
    forms += lower_case(html.substr(at, 5)) == "<form" ? 1 : 0;
  return std::min(forms, most_forms) * (least_record_bytes + page.url.size());
}

}  // namespace

Service::Classifiers::Classifiers(const std::vector<Model>& models,
                                  const std::vector<Model>& page_models,
                                  const ClassifierOptions& options)
    : urls(of_kinds(models, {Kind::url}), options),
      texts(of_kinds(models, {Kind::text, Kind::page}), options),
      pages(for_pages(models, page_models), for_kind(Kind::page, options)),
      forms(of_kinds(models, {Kind::form, Kind::field}), for_kind(Kind::form, options)),
      sites(for_sites(models), options) {}

Service::Service(const ServeOptions& options, const std::vector<Model>& models,
                 const ClassifierOptions& reading)
    : max_batch_(options.max_batch),
      downloads_at_once_(4 * std::max<std::size_t>(options.fetching.connections, 1)),
      reading_(reading),
      label_models_(std::make_shared<LabelModels>()),
      models_(with_defaults(models)),
      page_models_(page_defaults(models)),
      plain_(models_, page_models_, for_requests(reading, false)),
      explaining_(models_, page_models_, for_requests(reading, true)) {
  FetchOptions fetching = options.fetching;
  fetching.trust_given_hosts = false;
  if (options.allow_fetch) fetcher_.emplace(fetching);
}

Question Service::question_of(const std::string& body, Kind kind, bool is_of_sites) const {
  simdjson::dom::parser parser;
  simdjson::dom::array array;
  auto document = parser.parse(body);
  if (document.error() != simdjson::SUCCESS) document = parser.parse(to_standard_json(body));
  if (const auto code = document["items"].get(array); code != simdjson::SUCCESS)
    throw Refusal(400, fmt::format(R"(the body must be JSON such as {{"items":["..."]}}: {})",
                                   simdjson::error_message(code)));
  if (array.size() > max_batch_)
    throw Refusal(413, fmt::format("a batch may have {} items", max_batch_));
  Question question{.is_of_sites = is_of_sites};
  for (const auto item : array) {
    HtmlPage& page =
        question.items.emplace_back(item_of(item, kind == Kind::page || kind == Kind::form));
    if (is_of_sites && item.is_string()) std::swap(page.html, page.url);
  }
  if (simdjson::dom::element labels;
      document["labels"].get(labels) == simdjson::SUCCESS && !labels.is_null()) {
    bool use_other = reading_.use_other;
    if (document["other"].get(use_other) == simdjson::INCORRECT_TYPE)
      throw Refusal(400, "other must be true or false");
    question.model = label_models_->model_of(labels, kind, use_other);
  }
  if (simdjson::dom::element policy;
      document["policy"].get(policy) == simdjson::SUCCESS && !policy.is_null()) {
    if (!policy.is_string()) throw Refusal(400, "policy must be a name");
    question.policy = policy.get_string().value();
  }
  return question;
}

void Service::classify(Kind kind, Question question, bool explains, Reply& reply) const {
  std::vector<HtmlPage>& items = question.items;
  const auto own_or = [&]<class OfKind>(const OfKind& usual) {
    if (!question.model) return usual;
    ClassifierOptions options = for_kind(kind, for_requests(reading_, explains));
    // The filter's labels are those of the server's own models.
    options.filter = {};
    return OfKind({*question.model}, options);
  };
  const Classifiers& classifiers = explains ? explaining_ : plain_;
  if (!question.policy.empty()) require_policy(kind, question, classifiers.urls);
  const auto add = [&](const std::vector<Record>& records) {
    for (const Record& record : records) reply.add(record);
  };
  const auto classify_strings = [&](const auto& classifier, const auto&... policy) {
    constexpr std::size_t strings_at_once = 192;
    std::vector<std::string> strings;
    strings.reserve(items.size());
    for (HtmlPage& item : items) strings.push_back(std::move(item.html));
    in_slices(std::move(strings), strings_at_once,
              [&](const auto& slice) { add(classifier.classify(slice, policy...)); });
  };
  if (kind == Kind::url) {
    classify_strings(own_or(classifiers.urls), question.policy);
  } else if (kind == Kind::text) {
    classify_strings(own_or(classifiers.texts));
  } else if (question.is_of_sites) {
    classify_sites(own_or(classifiers.sites), items, reply);
  } else if (kind == Kind::page) {
    const PageClassifier pages = own_or(classifiers.pages);
    const std::size_t size = pages_at_once(items);
    in_slices(std::move(items), size, [&](const auto& slice) {
      add(fetcher_ ? pages.classify(slice, *fetcher_) : pages.classify(slice));
    });
  } else {
    classify_forms(own_or(classifiers.forms), std::move(items), reply);
  }
}

// The batch stays whole, so that each of its sites is fetched once.
void Service::classify_sites(const SiteClassifier& classifier, const std::vector<HtmlPage>& sites,
                             Reply& reply) const {
  for (const Record& record :
       fetcher_ ? classifier.classify(sites, *fetcher_) : classifier.classify(sites))
    reply.add(record);
}

void Service::classify_forms(const FormClassifier& classifier, std::vector<HtmlPage> pages,
                             Reply& reply) const {
  std::size_t least_bytes = 0;
  for (const HtmlPage& page : pages) reply.require_room(least_bytes += least_bytes_for_forms(page));
  const std::size_t size = pages_at_once(pages);
  std::size_t row = 0;
  in_slices(std::move(pages), size, [&](const auto& slice) {
    for (auto& of_page :
         fetcher_ ? classifier.classify(slice, *fetcher_) : classifier.classify(slice)) {
      ++row;
      for (Record& record : of_page) {
        record.source = Source{"items", row};
        reply.add(record);
      }
    }
  });
}

std::size_t Service::pages_at_once(const std::vector<HtmlPage>& pages) const {
  if (std::ranges::none_of(pages, needs_fetching)) return 1;
  if (!fetcher_)
    throw Refusal(403,
                  "this server fetches nothing; send the html, or start it with --allow-fetch");
  return downloads_at_once_;
}

}  // namespace webkind::command
