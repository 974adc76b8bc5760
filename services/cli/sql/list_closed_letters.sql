SELECT partition || ':' || "offset", state, closed_at, note FROM closed_letters
