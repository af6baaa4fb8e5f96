// The checker of Public Sale, in the mode any-order, ascending or one. It computes the winning bids from the
// input, which contains pairs M N until the end of the file.

namespace cairn {

struct Sale {
    long long goal, largest_bid;
    // The winning first bids. There are none when least > most.
    long long least, most;
};

std::vector<Sale> read_sales(File input) {
    const auto number = [&](long long limit) {
        const std::string token = input.token();
        if (!is_integer(token) || std::stoll(token) < 1 || std::stoll(token) > limit)
            input.mismatch(JURY_FAILURE, "a number from 1 to " + std::to_string(limit), token);
        return std::stoll(token);
    };
    std::vector<Sale> sales;
    input.skip_byte_order_mark();
    while (input.has_token()) {
        const long long goal = number(1000000000000000000), largest = number(10000000);
        const long long rest = goal % (largest + 1);
        if (goal <= largest) sales.push_back({goal, largest, goal, largest});
        else sales.push_back({goal, largest, rest ? rest : 1, rest});
    }
    return sales;
}

// Checks the line of one case, and returns whether its bids are in ascending order.
bool check_line(const Sale &sale, size_t number, const std::string &mode, File &file) {
    using std::to_string;
    const auto reject = [&](Verdict verdict, const std::string &fault) {
        const std::string input = "M=" + to_string(sale.goal) + " N=" + to_string(sale.largest_bid);
        file.reject(verdict, "case " + to_string(number) + " (" + input + "): " + fault);
    };
    std::string token = file.token();
    if (token.empty()) reject(WRONG_ANSWER, "expected an answer, found the end of the file");
    if (token == "none") {
        if (sale.least <= sale.most) reject(WRONG_ANSWER, "found \"none\", but bid " + to_string(sale.least) + " wins");
        if (file.line_has_token()) reject(WRONG_ANSWER, "found " + shown(file.token()) + " after \"none\"");
        return true;
    }
    std::vector<bool> seen(sale.most + 1 - sale.least);
    long long previous = 0;
    size_t count = 0;
    bool ascends = true;
    for (;; token = file.token()) {
        if (!is_integer(token)) reject(WRONG_FORMAT, "expected a bid as a plain integer, found " + shown(token));
        const long long bid = std::stoll(token);
        if (bid < sale.least || bid > sale.most) reject(WRONG_ANSWER, "bid " + token + " does not win");
        if (seen[bid - sale.least]) reject(WRONG_ANSWER, "bid " + token + " appears twice");
        seen[bid - sale.least] = true;
        ascends = ascends && bid > previous;
        previous = bid, count++;
        if (!file.line_has_token()) break;
    }
    if (mode == "one" && count == 1) return true;
    // In that mode the jury's answer may also be the full list.
    if (mode == "one" && !file.is_jurys) reject(WRONG_ANSWER, "expected exactly one winning bid, found " + to_string(count));
    for (long long bid = sale.least; bid <= sale.most; bid++)
        if (!seen[bid - sale.least]) reject(WRONG_ANSWER, "winning bid " + to_string(bid) + " is missing");
    if (mode == "ascending" && !ascends) reject(WRONG_ANSWER, "the bids must be in ascending order");
    return ascends;
}

bool check_file(const std::vector<Sale> &sales, const std::string &mode, File file) {
    bool ascends = true;
    file.skip_byte_order_mark();
    for (size_t index = 0; index < sales.size(); index++) ascends &= check_line(sales[index], index + 1, mode, file);
    file.require_end(WRONG_ANSWER);
    return ascends;
}

std::string check(const Call &call) {
    const std::string &mode = call.settings[0];
    if (mode != "any-order" && mode != "ascending" && mode != "one") quit(JURY_FAILURE, "there is no mode " + shown(mode));
    const std::vector<Sale> sales = read_sales(File(call.input, "the input", true));
    // Some judges do not give the jury's answer to a checker.
    if (!call.answer.empty()) check_file(sales, mode, File(call.answer, "the jury's answer", true));
    const bool ascends = check_file(sales, mode, File(call.output, "the output", false));
    return ascends ? "every case is correct" : "every case is correct, but the original judge would reject this order";
}

}  // namespace cairn
