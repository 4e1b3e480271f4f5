// Writes a frame's document as HTML that needs no script. `parts` are its closed shadow roots, and
// the elements of its frames, each followed by what this function has made of that frame.
(limit, ...parts) => {
  const closedRoots = new Map();
  const frames = new Map();
  parts.forEach((part, i) => {
    if (part instanceof ShadowRoot) closedRoots.set(part.host, part);
    else if (part instanceof Element) frames.set(part, parts[i + 1]);
  });

  // A form's fields hide those of its properties that have their names.
  const read = (type, node, property) => Reflect.get(type.prototype, property, node);
  const names = (list) => new Set(list.split(" "));
  const voids = names("area base br col embed frame hr img input link meta param source track wbr");
  const unseen = names("script style noscript template noembed noframes");
  const renamed = new Map([["xmp", "pre"], ["plaintext", "pre"]]);
  const references = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
  const escape = (text, special) => text.replace(special, (c) => references[c]);
  const charset = read(Document, document, "characterSet");
  const isFrame = window !== top;

  // watch.js cancels this event wherever a script waits for the form to be sent.
  const isSentByScript = (form) =>
    [form, ...read(HTMLFormElement, form, "elements")].some((element) => {
      const question = new Event("webkind-sender", { bubbles: true, cancelable: true });
      return !EventTarget.prototype.dispatchEvent.call(element, question);
    });

  const attributesOf = (element) => {
    const all = new Map([...read(Element, element, "attributes")].map((a) => [a.name, a.value]));
    const flag = (name, isSet) => (isSet ? all.set(name, "") : all.delete(name));
    if (element instanceof HTMLInputElement) {
      if (element.type === "password" || /password/i.test(all.get("autocomplete"))) all.delete("value");
      else if (element.type === "checkbox" || element.type === "radio") flag("checked", element.checked);
      else if (element.value !== element.defaultValue) all.set("value", element.value);
    } else if (element instanceof HTMLOptionElement) {
      flag("selected", element.selected);
    } else if (element instanceof HTMLFormElement) {
      // The HTML is UTF-8, but the form would be sent in the charset that its page came in.
      if (charset !== "UTF-8" && !all.has("accept-charset")) all.set("accept-charset", charset);
      // With an action, a form is meant to work without its script too.
      if (/^\s*(#|$)/.test(all.get("action") ?? "") && isSentByScript(element)) all.set("onsubmit", "return false");
    } else if (frames.has(element)) {
      const { html, url } = frames.get(element);
      if (/^https?:/.test(url)) all.set("src", url);
      all.set("srcdoc", html);
    }
    return [...all].map(([name, value]) => ` ${name}="${escape(value, /[&"]/g)}"`).join("");
  };

  let html = "";
  let showsAnything = false;
  // Nodes, and the end tags between them. A script can nest elements deeper than a call stack goes.
  const todo = [];
  const addChildren = (node) => {
    for (let child = read(Node, node, "lastChild"); child; child = read(Node, child, "previousSibling"))
      todo.push(child);
  };

  const writeElement = (element) => {
    const name = read(Element, element, "localName");
    if (name === "script" && /^\s*application\/ld\+json\s*$/i.test(element.type))
      html += `<script type="application/ld+json">${element.text.replaceAll("<", "\\u003c")}</script>`;
    if (unseen.has(name)) return;
    const tag = renamed.get(name) ?? name;
    html += `<${tag}${attributesOf(element)}>`;
    showsAnything ||= name === "input" || name === "img" || frames.has(element);
    if (voids.has(name)) return;
    todo.push(`</${tag}>`);
    if (element instanceof HTMLTextAreaElement) todo.push(escape(element.value, /[&<>]/g));
    else if (name !== "iframe") addChildren(element);
    const root = read(Element, element, "shadowRoot") ?? closedRoots.get(element);
    if (root) todo.push(root);
  };

  addChildren(document);
  while (todo.length > 0) {
    const next = todo.pop();
    const type = typeof next === "string" ? 0 : read(Node, next, "nodeType");
    if (type === 0) {
      html += next;
    } else if (type === Node.TEXT_NODE) {
      html += escape(next.data, /[&<>]/g);
      showsAnything ||= /\S/.test(next.data) && !(next.parentNode instanceof HTMLTitleElement);
    } else if (type === Node.DOCUMENT_FRAGMENT_NODE) {
      html += `<template shadowrootmode="${next.mode}">`;
      todo.push("</template>");
      addChildren(next);
    } else if (type === Node.ELEMENT_NODE) {
      writeElement(next);
    }
    if (html.length > limit) return { isTooLarge: true };
  }

  const url = location.href;
  if (isFrame && (!showsAnything || url.startsWith("chrome-error:"))) return { html: "", url };
  // A page that its scripts have left blank is still known as a shell.
  if (!showsAnything && read(Document, document, "scripts").length > 0) html += "<script></script>";
  return { html: `<!doctype html>${html}`.toWellFormed(), url };
}
