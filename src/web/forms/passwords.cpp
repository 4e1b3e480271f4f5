#include "web/forms/passwords.h"

#include <algorithm>

#include "base/strings.h"
#include "web/forms/field_words.h"

namespace webkind {
namespace {

using Names = std::initializer_list<std::string_view>;

/// A longer text beside a field speaks of more than that field.
constexpr std::size_t longest_password_caption = 70;

/// Says whether a button or a box to tick shows and hides the password before it.
bool is_password_toggle(const FormPiece& piece) {
  static const Phrases toggling("show*, hide*, toggle*, reveal*, visib*, eye, mask*, unmask*");
  if (!piece.field || !is_among(piece.field->type, Names{"button", "checkbox"})) return false;
  const std::string names = piece.field->label + ' ' + piece.field->name + ' ' + piece.style;
  return names_password(names) && toggling.are_in(words_in(names));
}

bool is_named_as_password(const FormPiece& piece, const FormField& field) {
  if (field.type == "password" || names_password(field.name) || names_password(field.id) ||
      contains(to_lower(field.autocomplete), "password"))
    return true;
  return std::ranges::any_of(
      Names{field.label, field.placeholder, piece.markup.hint, piece.markup.style},
      [](std::string_view text) {
        return text.size() <= longest_password_caption && names_password(text);
      });
}

/// Before there were placeholders, a box for a password began with that word, or with stars.
bool is_mere_hint(std::string_view value) {
  return std::ranges::none_of(value, is_digit) &&
         (names_password(value) || trim(words_in(value)).empty());
}

}  // namespace

bool names_password(std::string_view text) {
  static const Phrases phrases(
      "*password*, *passwd*, *passphrase*, *passcode*, *pwd*, *pswd*, pass, pw, psw, passw, "
      "userpass, newpass, oldpass, pin, secret, *passwort*, *kennwort*, mot de passe, mdp, "
      "contraseña, contrasena, clave de acceso, senha, palavra passe, *wachtwoord*, hasło, haslo, "
      "hasła, heslo, *jelszó*, parola d ordine, parolă, *lösenord*, *passord*, *adgangskode*, "
      "*salasana*, şifre*, sifre, lozink*, geslo, slaptažod*, парол*, κωδικός πρόσβασης, *סיסמ*, "
      "كلمة المرور, كلمة السر, رمز عبور, पासवर्ड, *รหัสผ่าน*, mật khẩu, kata sandi, kata laluan, "
      "*パスワード*, *暗証番号*, *密码*, *密碼*, *비밀번호*");
  return !text.empty() && phrases.are_in(words_in(text));
}

void mark_passwords(std::span<FormPiece> pieces) {
  for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
    auto& field = piece->field;
    if (!field || !is_among(field->type, Names{"password", "text", "hidden", "tel", "number",
                                               "search", "textarea"}))
      continue;
    const auto& value = piece->markup.default_value;
    const auto next = std::find_if(piece + 1, pieces.end(),
                                   [](const FormPiece& each) { return each.field.has_value(); });
    piece->markup.holds_password =
        piece->markup.holds_password || is_named_as_password(*piece, *field) ||
        (field->type == "text" && next != pieces.end() && is_password_toggle(*next));
    if (!piece->markup.holds_password || !value || is_mere_hint(*value)) continue;
    const std::string shown = collapsed(*value);
    std::erase_if(piece->texts, [&](const FormText& text) { return text.text == shown; });
    piece->markup.default_value.reset();
  }
}

void withhold_password(FormField& field, FieldMarkup& markup) {
  markup.holds_password = true;
  field.value.clear();
}

}  // namespace webkind
