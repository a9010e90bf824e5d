/* A token is "r" or "h", and then two numbers for each detour: the decisions since the last one,
 * and the option. A number's last digit is a letter from a to p, and its others are from q on. */
#include "model/course.h"

#include <string.h>

static const char leading_digits[] = "qrstuvwxyz234567";

static char *put_number(char *at, uint32_t number, bool is_last)
{
    if (number >= 16)
        at = put_number(at, number / 16, false);
    *at = (char)(is_last ? 'a' + (int)(number % 16) : leading_digits[number % 16]);
    return at + 1;
}

void route_to_token(const struct route *route, char token[TOKEN_BYTES])
{
    *token++ = route->stops_at_hang ? 'h' : 'r';
    for (uint32_t i = 0, next = 0; i < route->count; next = route->detours[i++].decision + 1) {
        token = put_number(token, route->detours[i].decision - next, true);
        token = put_number(token, route->detours[i].option + 1, true);
    }
    *token = '\0';
}

static bool take_number(const char **at, uint32_t *number)
{
    for (*number = 0; **at && *number < 1U << 28; ++*at) {
        const char *leading = strchr(leading_digits, **at);
        if (!leading && (**at < 'a' || **at > 'p'))
            return false;
        *number = *number * 16 + (uint32_t)(leading ? leading - leading_digits : **at - 'a');
        if (!leading)
            return ++*at;
    }
    return false;
}

bool route_from_token(struct route *route, const char *token)
{
    route->stops_at_hang = *token == 'h';
    route->count = 0;
    if (*token != 'h' && *token != 'r')
        return false;
    token++;
    for (uint32_t next = 0, gap, option; *token; next += gap + 1) {
        if (route->count == MOST_DETOURS || !take_number(&token, &gap) ||
            !take_number(&token, &option) || gap >= MOST_DECISIONS - next)
            return false;
        route->detours[route->count++] = (struct detour){next + gap, option - 1};
    }
    return true;
}

void course_copy(struct course *to, const struct course *from)
{
    to->route.stops_at_hang = from->route.stops_at_hang;
    to->route.count = from->route.count;
    to->skews_clock = from->skews_clock;
    to->guide_count = from->guide_count;
    memcpy(to->route.detours, from->route.detours, from->route.count * sizeof *from->route.detours);
    memcpy(to->guides, from->guides, from->guide_count * sizeof *from->guides);
    memcpy(to->guide_ticks, from->guide_ticks,
           (from->guide_count ? from->guide_tick_count : 0) * sizeof *from->guide_ticks);
}
