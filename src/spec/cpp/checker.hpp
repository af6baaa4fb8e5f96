// Checks one case at a time: first the input, then the jury's answer, and then the output.
namespace spec {

enum Relation { SAME, MINIMIZE, MAXIMIZE, SOLVED };

// The jury's values of one statement in this case, and how many of them have been compared.
struct Claim {
    Relation relation;
    const char *rule;
    std::vector<Wide> jury;
    size_t compared;
};

std::map<size_t, Claim> claims;
bool is_reading_jury;
// The statement for which the jury is to blame if the output turns out to be valid.
const Claim *doubt;

// A negative tolerance means that the value is not a real.
void compare_with_jury(size_t number, Relation relation, Wide found, Wide tolerance, const char *rule) {
    computable(!huge(found));
    Claim &claim = claims[number];
    claim.relation = relation, claim.rule = rule;
    if (is_reading_jury) return claim.jury.push_back(found);
    const bool has_jury = claim.compared < claim.jury.size();
    const Wide expected = has_jury ? claim.jury[claim.compared] : 0;
    claim.compared++;
    const auto is_near = [&] {
        return std::fabs(decode(found) - decode(expected)) <= decode(tolerance) * std::max(std::fabs(decode(expected)), 1.0);
    };
    if (doubt && (doubt->relation != SOLVED || relation != SAME)) return;
    if (has_jury ? (tolerance < 0 ? found == expected : is_near()) : relation == SOLVED && found) return;
    const bool is_worse = relation == SOLVED ? !found : relation == SAME || (has_jury && (found < expected) != (relation == MINIMIZE));
    if (is_worse) throw Rejection{WRONG, std::string("the jury's result for ") + rule};
    doubt = &claim;
}

// A file that is not being read at the moment.
struct Waiting {
    std::string text;
    size_t at;
    void exchange() { std::swap(text, spec::text), std::swap(at, spec::at); }
} output, answer;

bool has_answer;
size_t cases;
cairn::Verdict verdict = cairn::ACCEPTED;
std::string mistake;

void read_output();

std::string in_case(const std::string &message) { return (HAS_CASES ? "case " + std::to_string(cases) + ": " : "") + message; }

void read_case(Waiting &file) {
    is_reading_jury = &file == &answer, ignores_case = IGNORES_CASE;
    file.exchange();
    try {
        read_output();
        for (const auto &numbered : claims) {
            const Claim &claim = numbered.second;
            if (is_reading_jury || doubt || claim.compared >= claim.jury.size()) continue;
            require(claim.relation != SAME && claim.relation != SOLVED, claim.rule);
            doubt = &claim;
        }
        if (doubt) cairn::quit(cairn::JURY_FAILURE, in_case(std::string("the output is valid, and better than the jury's answer for ") + doubt->rule));
    } catch (const Rejection &rejection) {
        mistake = in_case((is_reading_jury ? "in the jury's answer, " : "") + describe(rejection));
        if (is_reading_jury || rejection.fault == UNDEFINED) cairn::quit(cairn::JURY_FAILURE, mistake);
        verdict = rejection.fault == WRONG ? cairn::WRONG_ANSWER : cairn::WRONG_FORMAT;
    }
    file.exchange();
    ignores_case = false;
}

// After a mistake of the contestant, the jury's files are still read to their end.
void end_case() {
    cases++, claims.clear(), doubt = nullptr;
    if (has_answer) read_case(answer);
    if (verdict == cairn::ACCEPTED) read_case(output);
}

Waiting load(const std::string &path, const char *name) {
    cairn::File file(path, name, true);
    file.skip_byte_order_mark();
    return {std::move(file.text), file.at};
}

}  // namespace spec

std::string cairn::check(const Call &call) {
    using namespace spec;
    // Some judges do not give the jury's answer to a checker. A spec that needs it then has it embedded.
    has_answer = !call.answer.empty();
    load(call.input, "the input").exchange();
    output = load(call.output, "the output");
    if (has_answer) answer = load(call.answer, "the jury's answer");
    try {
        read_input();
        require(!has_token(), "the end of the file");
    } catch (const Rejection &rejection) {
        quit(JURY_FAILURE, "in the input, " + describe(rejection));
    }
    if (!HAS_CASES) end_case();
    if (answer.exchange(), has_token()) quit(JURY_FAILURE, "in the jury's answer, expected nothing after the last answer");
    if (verdict != ACCEPTED) quit(verdict, mistake);
    if (output.exchange(), has_token()) quit(WRONG_ANSWER, "expected nothing after the last answer, found " + shown(peek_token()));
    return "every case is correct";
}
