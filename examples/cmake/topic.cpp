// usage: topic URL...   Prints the topic of each.

#include <webkind/webkind.h>

#include <iostream>

int main(int argc, char** argv) try {
  const webkind::UrlClassifier classifier({webkind::Model::load("url-topics")});
  for (const webkind::Record& record : classifier.classify({argv + 1, argv + argc}))
    std::cout << (record.predictions.empty() ? record.reason : record.predictions.front().label)
              << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
